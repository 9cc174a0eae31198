"""How long a listing takes from one item to the next: `python -m tests.benchmarks.delays`.

One pass is the time that `connected` takes to walk the whole graph.
"""

import random
from itertools import combinations, islice, pairwise
from time import perf_counter

import cmlang
from tests.benchmarks.harness import bnlearn_arrows, duration, random_arrows

ITEMS = 200


def waits(listing):
    times = [perf_counter(), *(perf_counter() for _ in islice(listing(), ITEMS))]
    return [later - earlier for earlier, later in pairwise(times)]


def show(work, case, arrows, listing):
    dag = cmlang.Dag(arrows)
    start = perf_counter()
    cmlang.connected(dag, [node for node in dag.parents if not dag.parents[node]])
    one_pass = perf_counter() - start
    first, *later = waits(lambda: listing(dag))
    longest = max(later, default=0)
    cells = [work, case, 1 + len(later), duration(first), duration(longest), duration(one_pass)]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def lanes(count):
    """Each lane from x to y can be cut in two places, so there are 2^count minimal separators."""
    return [pair for k in range(count) for pair in pairwise(("x", f"a{k}", f"b{k}", "y"))]


def richest_pair(arrows):
    """Of 300 random pairs, the one with the most minimal separators."""
    dag, rng = cmlang.Dag(arrows), random.Random(1)
    pairs = [rng.sample(dag.nodes, 2) for _ in range(300)]
    return max(pairs, key=lambda pair: len(cmlang.take(ITEMS, cmlang.separators(dag, *pair))))


def main():
    print("| Listing | Input | Items | First item | Longest later wait | One pass |")
    print("|---|---|--:|--:|--:|--:|")
    pair = richest_pair(munin := bnlearn_arrows("munin"))
    show("`separators`", "munin", munin, lambda g: cmlang.separators(g, *pair))
    for count in (30, 300, 3000):
        case = f"{count:,} lanes, 2^{count} separators"
        show("`separators`", case, lanes(count), lambda g: cmlang.separators(g, "x", "y"))
    for case, window in (("random", None), ("deep and narrow", 8)):
        arrows = random_arrows(10_000, window=window)
        effect = arrows[-1]
        case = f"{case}, 10,000 nodes"
        show("`adjustments`", case, arrows, lambda g, effect=effect: cmlang.adjustments(g, *effect))
    complete = list(combinations(map(str, range(70)), 2))
    show("`members`", "a class of 10^100", complete, cmlang.members)


main()
