"""How time grows with the input: `python -m tests.benchmarks.scaling [WORD ...]`.

Each statement runs on each shape, at one size and at ten times that size, and is printed. WORDs
choose statements and shapes. Growth near 10 is linear. A statement that is refused at a limit, or
has no meaning for the shape, shows how soon it was refused.
"""

import gc
import signal
import sys
from itertools import combinations
from math import isqrt
from time import perf_counter

import cmlang
from cmlang.language.printing import text_of
from tests.benchmarks.harness import random_arrows

LINKS = 2000
PATIENCE = 8  # Seconds.


def grid(links):
    side = isqrt(links // 2)
    cells = range(side * side)
    across = [(k, k + 1) for k in cells if (k + 1) % side]
    return across + [(k, k + side) for k in cells[:-side]]


# For a number of links, the arrows between numbered nodes. Each runs from a lower to a higher.
DAGS = {
    "chain": lambda n: [(k, k + 1) for k in range(n)],
    "star": lambda n: [(0, k + 1) for k in range(n)],
    "funnel": lambda n: [(k, n) for k in range(n)],
    "ladder": lambda n: [(k, k // 2 * 2 + step) for k in range(n // 2) for step in (2, 3)],
    "grid": grid,
    "dense": lambda n: list(combinations(range(isqrt(2 * n)), 2))[1:],
    "random": lambda n: [(int(a[1:]), int(b[1:])) for a, b in random_arrows(n // 2)],
}
STRUCTURES = {
    "columns": lambda n: [(k, k + 1) for k in range(n)],
    "unreduced": lambda n: [column for k in range(n // 2) for column in ((k,), (k, k + 1))],
    "wide": lambda n: [range(n), (n - 1, n)],
}
# M is the model, N an equal one, and R has numbers. A, B and C are its first, middle and last.
STATEMENTS = """
    M; variables; parents C; children A; family C; blanket B; ancestors C; descendants A; order
    connections; skeleton; immoralities; moral; ancestral C; factorization; why factorization
    parameters; add A -> new; remove B; parts; persegram; core; reduce; why reduce; reduced; ratio
    why ratio; imset; characteristic; todag; tostructure; why decomposable
    dsep A, C | B; why dsep A, C | B; why dsep A, C; connected A | B; local; take 10 independencies
    take 10 (paths A, C); take 10 (paths A, C blocked: true); take 10 implications; separator A, C
    separator A, C smallest: true; take 10 (separators A, C); why separator A, C
    why equiv M N; why equiv M (moral M); imap M (add A -> C in M); imap (moral M) M
    imap (skeleton M) M; imap (member M) (add A -> C in M); todag (essential M); todag (moral M)
    compare M (add new in M); compare M (add A -> C in M)
    moves; transform M N; transform M (reduce M)
    apply (transform M (member M)); essential; count; count (essential M); member; take 3 members
    take 10 (adjustments B, C); why adjusts B, C | A; take 10 (instruments B, C); instruments B, C
    export cm; export dagitty; export dot; export csv; export graphml; export mermaid; draw
    random; R; prob B in R; prob A | C = 1 in R; marginals R; mpe R; entropy R; mi A, C in R; kl R R
    indep A, C | B in R; imap M R; R ~= R; perfect (tocomposition R); perfectize (tocomposition R)
    tonetwork R; marginalize {A, C} in R; decompose R; project M in R; do B = 1 in R
    sample 100 in R; member R; reduce R; export bif R; export net R; export xmlbif R
    export xdsl R; export cm R
"""


def source_of(shape, size):
    if shape in DAGS:
        groups = DAGS[shape](size)
        text = "dag {\n" + "".join(f"v{a} -> v{b}\n" for a, b in groups) + "}"
    else:
        groups = STRUCTURES[shape](size)
        text = ",\n".join(f"<{', '.join(f'v{k}' for k in column)}>" for column in groups)
    last = max(map(max, groups))
    return f'A = "v0"; B = "v{last // 2}"; C = "v{last}"; M = {text}'


def timed(session, text):
    gc.collect()
    start = perf_counter()
    signal.alarm(PATIENCE)
    try:
        for value in session.run(text):
            text_of(value)
    except cmlang.Error:
        return perf_counter() - start, "refused"
    except KeyboardInterrupt:
        if perf_counter() - start < PATIENCE:
            raise
        return PATIENCE, "stopped"
    finally:
        signal.alarm(0)
    return perf_counter() - start, ""


def times(shape, size, statements):
    """Each statement gets fresh copies of the model, so that nothing computed earlier helps it."""
    session = cmlang.Session()
    yield timed(session, source_of(shape, size))
    model = session.scope.bindings["M"]
    names = {name: session.scope.bindings[name] for name in "AC"}
    for statement in statements:
        for name in "NM":
            copy = cmlang.Dag(model.arrows) if shape in DAGS else cmlang.Structure(model)
            session.scope.bind(name, copy)
        if "R" in statement and timed(session, "R = random M")[1]:
            session.scope.bind("R", None)
        session.run("use M")
        yield timed(session, statement.replace("A ->", "v0 ->").replace("-> C", f"-> {names['C']}"))


def main(words):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    gc.set_threshold(200_000, 20, 50)  # As the command line does.
    everything = [
        each.strip() for line in STATEMENTS.strip().split("\n") for each in line.split(";")
    ]
    shapes = [shape for shape in (*DAGS, *STRUCTURES) if shape in words] or [*DAGS, *STRUCTURES]
    statements = [each for each in everything if set(words) & set(each.split())] or everything
    for shape in shapes:
        runs = (times(shape, size, statements) for size in (LINKS, 10 * LINKS))
        for name, (small, _), (large, end) in zip(["(reading)", *statements], *runs, strict=True):
            figures = f"{small * 1e3:9.1f} ms {large * 1e3:9.1f} ms {large / small:7.1f}x"
            print(f"{shape:10} {name:40} {figures} {end}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
