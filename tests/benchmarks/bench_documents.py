"""`cmlang doc --check` on a document, against the same statements in one script."""

import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

from tests.benchmarks.harness import Contender, race, random_arrows

PROSE = "Step {n} asks a *question* of the model, and the block below answers it.\n\n"
LAYOUTS = {
    ".md": lambda code: f"```cm\n{code}\n```\n\n",
    ".rst": lambda code: f".. code-block:: cm\n\n{indent(code, '   ')}\n\n",
    ".tex": lambda code: f"\\begin{{minted}}{{cm}}\n{code}\n\\end{{minted}}\n\n",
}


def queries(count):
    rng = random.Random(0)
    model = "dag G { " + "; ".join(f"{a} -> {b}" for a, b in random_arrows(40)) + " }"
    forms = ["dsep v{}, v{} | v{}", "why dsep v{}, v{} | v{}", "parents v{}", "blanket v{}"]
    return [model, *(rng.choice(forms).format(*rng.sample(range(40), 3)) for _ in range(count - 1))]


def arrows(count):
    return [*(f"v{n} -> v{n + 1}" for n in range(count - 1)), "dsep v0, v2 | v1"]


def command(*arguments):
    line = [sys.executable, "-m", "cmlang", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, check=True).returncode


def row(statements, extension, case, floor):
    with TemporaryDirectory() as folder:
        script, document = Path(folder, "script.cm"), Path(folder, f"notes{extension}")
        script.write_text("\n".join(statements))
        blocks = (PROSE.format(n=n) + LAYOUTS[extension](code) for n, code in enumerate(statements))
        document.write_text("".join(blocks))
        command("doc", document)
        ours = Contender("cmlang", lambda: None, lambda _: command("doc", "--check", document))
        plain = Contender("one script", lambda: None, lambda _: command(script))
        case = f"{len(statements):,} blocks of {case}, {extension}"
        return race("Checking a document", case, ours, [plain], floor)


def rows():
    for extension in LAYOUTS:
        yield row(queries(1000), extension, "queries", 0.5)
    yield row(arrows(1000), ".md", "bare arrows", 0.5)
    yield row(queries(10_000), ".md", "queries", None)
