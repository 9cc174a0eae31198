"""Whatever is typed gives a result that prints, or an `Error`: never a traceback."""

import random
import re

import pytest

from cmlang import Error, Session
from cmlang.language import registry
from cmlang.language.printing import json_line
from cmlang.language.session import Result
from cmlang.models.names import RESERVED
from cmlang.source import Source

PRELUDE = """
K = <a, b>; t = <a, c | b>; P = <a>, <a, b>, <b, c>, <a, c>; E = pdag { a -- b; b -> c; d -> c }
H = graph { a -- b -- c -- d -- a }; B = dag { a <-> b -> c; d [latent]; d -> {a, c} }
states a, b, c: no, yes
p = table a, b { 0.1 0.2; 0.7 0 }; q = table c | b { no: 1 0; yes: 0.5 0.5 }; M = p |> q
network N { table a { 0.5 0.5 }; table b | a { 1 0; 0.2 0.8 }; table c | b { 0 1; 0.3 0.7 } }
script T { swap 2; assert dsep a, c | b }
dag G { a -> b -> c; a -> d; a [exposure]; c [outcome] }
"""
MODELS = [*"PEHBpqMNGK", "dag {}", "<>", "graph {}", "(essential G)", "(prob a in N)"]
VARIABLES = [*"aabbccd", "{a, b}", "{c}", "{}", "K", "z", "a = yes", "b = no", "c = maybe"]
OTHERS = [
    *["t", "T", "0", "1", "2", "3", "-1", "0.5", "1/3", "1e308", "true", "none", '""', '"x y"'],
    *[
        "[]",
        "[a, b, c]",
        "[p, q]",
        "[c, b, a, d]",
        "{{a}, {b}}",
        "{t}",
        "a -> b",
        "b <- a",
        "a -- b",
    ],
    *[
        '"f.cm"',
        '"f.bif"',
        '"f.csv"',
        '"f.svg"',
        '"f.dot"',
        "dot",
        "bif",
        "latex",
        "tikz",
        "direct",
    ],
    *["(members G)", "(paths a, c in G)", "(why dsep a, c in G)", "(ratio P)", "(marginals N)"],
    *["(sample 3 in N)", "(why apply T P)", "(help dsep)", "(draw P)", "(compare G P)"],
]
SYMBOLS = [*"(){}[]<>,;:|=\n\"'#.-\\", "->", "<->", "--", "|>", "==", "~=", "<=", *sorted(RESERVED)]


def random_call(rng, depth=0):
    command = rng.choice(registry.all_commands())

    def argument(role):
        if depth < 2 and rng.random() < 0.1:
            return f"({random_call(rng, depth + 1)})"
        fitting = {"MODEL": MODELS, "VALUE": MODELS + OTHERS, "WORD": OTHERS, "FILE": OTHERS}
        pool = fitting.get(role.name, VARIABLES if rng.random() < 0.8 else OTHERS)
        return rng.choice(pool if rng.random() < 0.9 else MODELS + VARIABLES + OTHERS)

    words = ["why"] * (command.explain is not None and rng.random() < 0.5) + [command.name]
    words += [argument(p.role) for p in command.arguments if rng.random() < 0.95]
    if "given" in command.parameters and rng.random() < 0.5:
        words += ["|", argument(command.parameters["given"].role)]
    words += [f"{n}: {argument(o.role)}" for n, o in command.options.items() if rng.random() < 0.4]
    if "model" in command.parameters and rng.random() < 0.8:
        words += ["in", argument(command.parameters["model"].role)]
    return " ".join(words)


def random_statement(rng):
    everything = MODELS + OTHERS + VARIABLES[:10]
    match rng.randrange(8):
        case 0:
            one, other = (rng.choice([*everything, f"({random_call(rng)})"]) for _ in "12")
            form = rng.choice(
                ["%s == %s", "%s <= %s", "%s ~= %s", "%s |> %s", "{%s, %s}", "[%s, %s]"]
            )
            return rng.choice(["", "assert "]) + form % (one, other)
        case 1:
            text = rng.choice([*PRELUDE.split("\n"), rng.choice(registry.all_commands()).example])
            tokens = re.findall(r"[\w.]+|\S", text.replace("->", "→").replace("|>", "▷")) or [""]
            for _ in range(rng.randint(1, 2)):
                place = rng.randrange(len(tokens))
                tokens[place] = rng.choice(
                    ["", rng.choice(tokens), rng.choice(SYMBOLS + everything)]
                )
            return " ".join(tokens)
        case 2:
            return f"apply script {{ {random_call(rng)} }} {rng.choice(MODELS)}"
    return random_call(rng)


@pytest.mark.parametrize("seed", range(4))
def test_no_program_ends_in_a_traceback(seed, tmp_path):
    rng, session, results = random.Random(seed), Session(undoable=True), []
    session.run(PRELUDE)
    start = session.scope.mark()

    def listen(outcome):
        results.append(json_line(outcome) if isinstance(outcome, Result) else str(outcome))

    for _ in range(2500):
        statement = random_statement(rng)
        try:
            session.execute(Source(statement, folder=tmp_path), listen)
        except Error as error:
            assert error.source is not None and str(error), statement
        except Exception as error:
            raise AssertionError(statement) from error
        session.scope.roll_back(start)
    assert len(results) > 500
