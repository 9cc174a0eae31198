"""Random models with numbers, and their joints built cell by cell from the definitions."""

from collections import defaultdict
from itertools import product
from math import prod

import pytest

from cmlang import Composition, Network, Table
from tests.support import random_dag, random_structure


def random_states(rng, names):
    return {name: ("lo", "mid", "hi")[: rng.choice([1, 2, 2, 2, 3, 3])] for name in sorted(names)}


def random_table(rng, variables, states, given=(), zeros=0.0):
    """Its variables and their states come in any order."""
    variables, given = (rng.sample(sorted(names), len(names)) for names in (variables, given))
    own = {name: rng.sample(states[name], len(states[name])) for name in given + variables}
    values, width = [], prod(len(own[name]) for name in variables)
    for _ in range(prod(len(own[name]) for name in given)):
        row = [rng.uniform(0.05, 1) * (rng.random() >= zeros) for _ in range(width)]
        row[rng.randrange(width)] += 0.1
        values += [weight / sum(row) for weight in row]
    return Table(variables, values, own, given)


def random_network(rng, size, zeros=0.0):
    dag = random_dag(rng, size)
    states = random_states(rng, dag.nodes)
    return Network(random_table(rng, [v], states, dag.parents[v], zeros) for v in dag.nodes)


def random_tables(rng, size, zeros=0.0):
    """A sequence whose composition may be undefined. Some of its tables are conditional."""
    structure = random_structure(rng, size)
    states, tables = random_states(rng, structure.scope), []
    for column, new, shared in structure.parts:
        given = {name for name in sorted(shared) if new and rng.random() < 0.3}
        tables.append(random_table(rng, column - given, states, given, zeros))
    return tables


def random_composition(rng, size, zeros=0.0):
    while composed(tables := random_tables(rng, size, zeros)) is None:
        pass
    return Composition(tables)


def random_model(rng, size=None):
    make = rng.choice([random_network, random_composition])
    return make(rng, size or rng.randint(2, 5), rng.choice([0, 0.15, 0.4]))


def cells(table):
    """A table as a map from configurations, which are sets of (variable, state), to numbers."""
    labels = product(*([(name, state) for state in table.states[name]] for name in table.axes))
    return dict(zip(map(frozenset, labels), table.values.ravel().tolist(), strict=True))


def part(cell, names):
    return frozenset(pair for pair in cell if pair[0] in names)


def summed(joint, names):
    sums = defaultdict(float)
    for cell, p in joint.items():
        sums[part(cell, names)] += p
    return dict(sums)


def conditioned(joint, evidence):
    """`None` if the evidence is impossible."""
    kept = {cell: p * cell.issuperset(evidence.items()) for cell, p in joint.items()}
    total = sum(kept.values())
    return {cell: p / total for cell, p in kept.items()} if total else None


def composed(tables):
    """p ▷ q = p · q / q↓shared, from left to right. `None` where it is undefined."""
    joint, seen = {frozenset(): 1.0}, set()
    for table in tables:
        shared, q = seen & table.scope, cells(table)
        below, rows = summed(q, shared), defaultdict(list)
        for cell, number in q.items():
            rows[part(cell, shared)].append((cell, number))
        if any(p and not below[part(cell, shared)] for cell, p in joint.items()):
            return None
        joint = {
            cell | other: p and p * number / below[part(cell, shared)]
            for cell, p in joint.items()
            for other, number in rows[part(cell, shared)]
        }
        seen |= table.scope
    return joint


def joint_of(model):
    if isinstance(model, Table):
        return cells(model)
    return composed(model.tables.values() if isinstance(model, Network) else model.tables)


def close(expected):
    """For `==`. A 0 must be exactly 0."""
    return pytest.approx(expected, rel=1e-9, abs=1e-300)


def random_evidence(rng, model, most=3):
    names = rng.sample(model.variables, rng.randint(0, min(most, len(model.scope))))
    return {name: rng.choice(model.states[name]) for name in names}


def is_independent(joint, x, y, given):
    xz, yz, z = summed(joint, x | given), summed(joint, y | given), summed(joint, given)
    return all(
        abs(p * z[part(c, given)] - xz[part(c, x | given)] * yz[part(c, y | given)]) < 1e-13
        for c, p in summed(joint, x | y | given).items()
    )
