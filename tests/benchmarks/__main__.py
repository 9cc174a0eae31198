"""Prints a table of ratios to the peers: `python -m tests.benchmarks [GROUP ...]`.

A group is a module `bench_GROUP.py` here, whose `rows()` yields each `harness.Row`.
"""

import sys
from importlib import import_module
from pathlib import Path

from cmlang.errors import note_handler
from tests.benchmarks.harness import duration

GROUPS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))


def main(groups):
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"no group named {min(unknown)}; the groups are {', '.join(GROUPS)}")
    note_handler.set(lambda message: None)  # Notes would break into the table.
    print("| Work | Input | cmlang | Peer | Peer's time | Ratio | Floor |")
    print("|---|---|--:|---|--:|--:|--:|")
    for group in groups or GROUPS:
        for row in import_module(f"tests.benchmarks.bench_{group}").rows():
            ratio = row.theirs / row.ours
            floor = "" if row.floor is None else f"{row.floor:g}{' missed' * (ratio < row.floor)}"
            times = [duration(row.ours), row.peer, duration(row.theirs)]
            cells = [row.work, row.case, *times, f"{float(f'{ratio:.2g}'):g}", floor]
            print(f"| {' | '.join(cells)} |", flush=True)


main(sys.argv[1:])
