"""Posteriors against each of pyAgrum's exact engines.

A round starts from a freshly read network, so both sides pay for compiling. One engine then
answers all the round's questions. The evidence is drawn from the network, so it is possible.
"""

import random
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum

import cmlang
from tests.benchmarks.harness import Contender, bnlearn_text, race

NETWORKS = ("alarm", "hepar2", "win95pts", "andes", "pigs", "munin")
ENGINES = (pyagrum.VariableElimination, pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference)
FINDINGS = 5


def questions(network, count, seed=0):
    """Pairs of a target and evidence on other variables."""
    rng, rows = random.Random(seed), cmlang.sample(network, count, seed=seed)
    for row in rows:
        target, *observed = rng.sample(list(zip(rows.variables, row, strict=True)), FINDINGS + 1)
        yield target[0], dict(observed)


def our_one(asked, network):
    return [cmlang.prob(network, target, given=evidence).values for target, evidence in asked]


def our_all(asked, names, network):
    posteriors = (cmlang.marginals(network, given=evidence) for _, evidence in asked)
    return [tables[name].values for tables in posteriors for name in names]


def their_one(kind, asked, network):
    engine, answers = kind(network), []
    for target, evidence in asked:
        engine.setEvidence(evidence)
        engine.setTargets({target})
        answers.append(engine.posterior(target).toarray())
    return answers


def their_all(kind, asked, names, network):
    engine, answers = kind(network), []
    for _, evidence in asked:
        engine.setEvidence(evidence)
        engine.makeInference()
        answers += [engine.posterior(name).toarray() for name in names]
    return answers


def agree(ours, theirs):
    """pyAgrum reads numbers at single precision."""
    return np.allclose(np.concatenate(ours), np.concatenate(theirs), rtol=0, atol=1e-5)


def compare(work, path, ours, theirs, *arguments, rounds):
    us = Contender("cmlang", partial(cmlang.load, path), partial(ours, *arguments))
    read = partial(pyagrum.loadBN, str(path))
    peers = [
        Contender(f"pyagrum.{kind.__name__}", read, partial(theirs, kind, *arguments))
        for kind in ENGINES
    ]
    count = len(arguments[0])
    return race(work, path.stem, us, peers, floor=2, operations=count, rounds=rounds, same=agree)


def data_rows(folder, count=100_000):
    (path := Path(folder, "alarm.bif")).write_text(bnlearn_text("alarm"), encoding="utf-8")
    data, case = str(Path(folder, "cases.csv")), f"alarm, {count:,} rows"
    cmlang.save(cmlang.sample(cmlang.load(path), count), data)

    def row(work, ours, theirs, same):
        us = Contender("cmlang", partial(cmlang.load, path), ours)
        peer = Contender("pyAgrum", partial(pyagrum.loadBN, str(path)), theirs)
        return race(work, case, us, [peer], rounds=3, same=same)

    def their_sample(network):
        (generator := pyagrum.BNDatabaseGenerator(network)).drawSamples(count)
        return generator

    def their_fit(network):
        (learner := pyagrum.BNLearner(data, network)).useSmoothingPrior(1)
        fitted = learner.learnParameters(network.dag())
        return [pyagrum.getPosterior(fitted, target="BP").toarray()]

    def our_fit(network):
        return [cmlang.prob(cmlang.fit(network, data, pseudocount=1), "BP").values]

    def as_many(ours, theirs):
        return len(ours) == theirs.samplesNbRows()

    yield row("`sample`", lambda network: cmlang.sample(network, count), their_sample, as_many)
    yield row("`fit`", our_fit, their_fit, agree)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for name in NETWORKS:
            path = Path(folder, f"{name}.bif")
            path.write_text(bnlearn_text(name), encoding="utf-8")
            network = cmlang.load(path)
            asked = list(questions(network, 50))
            rounds = 2 if len(network.variables) > 200 else 5
            yield compare("One posterior", path, our_one, their_one, asked, rounds=rounds)
            everything = (asked[:5], network.variables)
            yield compare("All posteriors", path, our_all, their_all, *everything, rounds=rounds)
        yield from data_rows(folder)
