"""Time and peak memory of the command line: `python -m tests.benchmarks.long_scripts`."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.benchmarks.harness import duration

SIZES = (10_000, 100_000)
# The text before, each of n lines, and the text after.
SCRIPTS = {
    "Queries on one model": ("a -> b -> c\n", "dsep a, c | b\n", ""),
    "Bindings": ("", "K{k} = <v{k}, v{next}>\n", ""),
    "Bare arrows, then `count`": ("", "v{k} -> v{next}\n", "count"),
    "Columns, then `reduce`": ("P = ", "<v{k}, v{next}>,\n", "<v0>\nreduce P"),
    "Variables in one column, then `dsep`": ("P = <", "v{k}, ", "w>, <w, x>\ndsep v0, x | w"),
}


def measured(script):
    start = perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "cmlang", script], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - start, usage.ru_maxrss // 1024  # Linux counts in KB.


def main():
    print(f"| Script | {' | '.join(f'{size:,}' for size in SIZES)} |\n|---|--:|--:|")
    with TemporaryDirectory() as folder:
        script = Path(folder, "long.cm")
        for name, (before, line, after) in SCRIPTS.items():
            cells = [name]
            for size in SIZES:
                lines = (line.format(k=k, next=k + 1) for k in range(size))
                script.write_text(before + "".join(lines) + after)
                seconds, megabytes = min(measured(script) for _ in range(3))
                cells.append(f"{duration(seconds)}, {megabytes} MB")
            print(f"| {' | '.join(cells)} |", flush=True)


main()
