"""What holds for all four formats with numbers."""

import gzip
import random
import re
from itertools import product

import numpy as np
import pytest

import cmlang
from cmlang.errors import note_handler
from cmlang.formats.catalog import load, text_in
from cmlang.models.composition import Composition
from cmlang.models.network import Network
from cmlang.models.table import Table
from tests.support import AWKWARD_NAMES, letters, random_dag

FORMATS = ["bif", "xmlbif", "net", "xdsl"]
ODD_NAMES = [
    *AWKWARD_NAMES,
    *["table", "default", "property", "variable", "data", "states", "potential", "a;b", "a//b"],
    *["/*", "(0,1]", "f(x)", "a)", " padded ", "two\nlines", "tab\there", "\0", "]]>", "a\\", "\r"],
]


def random_network(rng, names=None, labels=None, fewest_states=1):
    dag = random_dag(rng, rng.randint(1, 5), names=names)
    labels = labels or ["low", "mid", "high", "s4"]
    states = {v: rng.sample(labels, rng.randint(fewest_states, 3)) for v in dag.nodes}
    numbers, tables = np.random.default_rng(rng.getrandbits(32)), []
    for node in dag.nodes:
        given = rng.sample(sorted(dag.parents[node]), len(dag.parents[node]))
        values = numbers.random([len(states[v]) for v in [*given, node]]) ** 9
        values[..., 1:] *= numbers.random(values[..., 1:].shape) > 0.2
        tables.append(Table(node, values / values.sum(-1, keepdims=True), states, given))
    return Network(tables)


def garden():
    states = {"a": ["no", "yes"], "b": ["x", "y", "z"], "c": ["off", "on"]}
    rows = [[p, 1 - p] for p in (0.125, 0.25, 0.375, 0.5625, 0.75, 1)]
    return Network(
        [
            Table("a", [0.25, 0.75], states),
            Table("b", [0.5, 0.3125, 0.1875], states),
            Table("c", rows, states, ["a", "b"]),
        ]
    )


@pytest.fixture
def read(tmp_path):
    def read(extension, content):
        path = tmp_path / f"m.{extension}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path)

    return read


@pytest.fixture
def notes():
    taken = []
    token = note_handler.set(taken.append)
    yield taken
    note_handler.reset(token)


@pytest.mark.parametrize("folder", FORMATS)
def test_corpus(folder, corpus, expected):
    files = {name: want for name, want in expected.items() if name.startswith(f"{folder}/")}
    assert files
    for name, want in files.items():
        if name == "bif/carpo.bif":
            continue
        if "refuse" in want:
            with pytest.raises(cmlang.Error) as caught:
                load(corpus / name)
            assert want["refuse"] in caught.value.message
            continue
        network = load(corpus / name)
        assert network.scope == set(want["nodes"]), name
        assert network.structure.arrows == set(map(tuple, want["arrows"])), name
        for variable, prior in want["priors"].items():
            assert cmlang.prob(network, variable).values == pytest.approx(prior, abs=1e-4), name


def test_carpo_is_refused_because_it_lacks_rows_and_a_whole_table(corpus, expected, read):
    """Its published priors come from a reader that takes what is missing for zeros."""
    text = (corpus / "bif/carpo.bif").read_text()
    with pytest.raises(cmlang.Error, match="N143 = 1, N187 = 1 in the table of `N5` is missing"):
        read("bif", text)
    filled = re.sub(r"(\(0[, 0]*\)([^;]*;))", r"\1 default \2", text)
    with pytest.raises(cmlang.Error, match="`N117` has no table"):
        read("bif", filled)
    network = read("bif", filled + "probability (N117) { table 0.5 0.5; }")
    assert network.scope == set(expected["bif/carpo.bif"]["nodes"])
    assert network.structure.arrows == set(map(tuple, expected["bif/carpo.bif"]["arrows"]))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("bif/bnlearn_water.bif", "xdsl/genie2_water.xdsl"),
        ("bif/bnlearn_alarm.bif", "net/bnlearn_alarm.net"),
        ("bif/pgmpy_old_table_asia.bif", "xmlbif/pgmpy_asia.xml"),
        ("bif/bnlearn_asia.bif", "xdsl/genie2_asia_deterministic.xdsl"),
    ],
)
def test_twins_hold_the_same_cells(one, other, corpus):
    twin = load(corpus / other)
    for name, table in load(corpus / one).tables.items():
        assert twin.tables[name].along(table.axes) == pytest.approx(table.values, abs=1e-6)


@pytest.mark.parametrize("extension", FORMATS)
def test_round_trip_is_exact(extension, read, notes):
    for seed in range(40):
        network = random_network(random.Random(seed))
        text = text_in(extension, network)
        again = read(extension, text)
        assert again == network
        assert text_in(extension, again) == text
    assert not notes


@pytest.mark.parametrize("extension", FORMATS)
def test_an_odd_name_survives_or_is_refused_by_name(extension, read):
    survivors = {"variable": set(), "state": set()}
    for name, role, alone in product(ODD_NAMES, survivors, (False, True)):
        v, labels = (name, ["p", "q"]) if role == "variable" else ("v", [name, "q"])
        states = {v: labels[: 1 if alone else 2]}
        size = len(states[v])
        child = Table("child", [[0.25, 0.75], [0.5, 0.5]][:size], states, [v])
        network = Network([Table(v, [1 / size] * size, states), child])
        try:
            text = text_in(extension, network)
        except cmlang.Error as error:
            assert f"cannot write the {role}" in error.message
        else:
            assert read(extension, text) == network, name
            survivors[role].add(name)
    assert {"in", "table", "states"} <= survivors["variable"]
    assert {"7", "věk", "node"} <= survivors["state"]
    assert extension == "xdsl" or {"Lung cancer", "a,b", "<5", "(0,1]", "%"} <= survivors["state"]


@pytest.mark.parametrize("extension", ["bif", "xmlbif", "net"])
def test_odd_names_survive_together(extension, read):
    pool = [name for name in ODD_NAMES if not re.search(r'["\0\r\n]|^ ', name)]
    for seed in range(150):
        network = random_network(random.Random(seed), None if extension == "net" else pool, pool)
        assert read(extension, text_in(extension, network)) == network


@pytest.mark.parametrize("extension", FORMATS)
def test_a_composition_is_written_as_its_network(extension, read):
    model = Composition(
        [Table(["a", "b"], [0.125, 0.125, 0.5, 0.25]), Table(["b", "c"], [0.25] * 4)]
    )
    network = read(extension, text_in(extension, model))
    assert network.structure.arrows == {("a", "b"), ("b", "c")}
    assert network.tables["b"].values == pytest.approx(np.array([[1 / 2, 1 / 2], [2 / 3, 1 / 3]]))


@pytest.mark.parametrize("extension", FORMATS)
def test_files_as_people_save_them(extension, read):
    text = text_in(extension, garden())
    for content in (
        "\ufeff" + text,
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.replace("\n", "\n\n \t\n"),
        text.replace("\n", " "),
        text.replace("0.25", "2.5E-1").replace("0.75", ".75"),
    ):
        assert read(extension, content) == garden()
    assert read(extension.upper(), text) == read("txt", text) == garden()
    assert read(f"{extension}.gz", gzip.compress(text.encode())) == garden()


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(
    ("number", "cause"),
    [
        ("0.4", "the row for a = no, b = z in the table of `c` sums to 1.025"),
        ("-0.375", "the row for a = no, b = z in the table of `c` holds -0.375"),
        ("nan", "holds nan, which is not a probability"),
        ("1e999", "holds inf, which is not a probability"),
        ("O.375", "which is not a number"),
        ("3/8", "which is not a number"),
        ("", r"the table of `c` has (1 number, but needs 2|11 numbers, but needs 12)"),
        ("0.375 0", r"the table of `c` has (3 numbers, but needs 2|13 numbers, but needs 12)"),
    ],
)
def test_a_wrong_number_is_named_with_its_place(extension, number, cause, read):
    with pytest.raises(cmlang.Error, match=cause) as caught:
        read(extension, text_in(extension, garden()).replace("0.375", number, 1))
    assert re.search(rf"m\.{extension}:\d\d:\d+: error", str(caught.value))


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(
    ("number", "noted"), [("0.4999", 0), ("0.499", 1), ("0.49", 1), ("0.51", 1)]
)
def test_rounded_rows_are_rescaled(extension, number, noted, read, notes):
    text = re.sub(r"0\.5\b", number, text_in(extension, garden()))
    row = np.array([float(number), 0.3125, 0.1875])
    assert read(extension, text).tables["b"].values == pytest.approx(row / row.sum(), abs=1e-15)
    assert len(notes) == noted
    assert all("the table of `b`" in note for note in notes)


def test_many_rescaled_rows_give_one_note(read, notes):
    read("bif", text_in("bif", garden()).replace("0.75", "0.751"))
    assert notes == ["rescaled 3 rows to sum to 1; furthest off, the table of `a` summed to 1.001"]


@pytest.mark.parametrize("extension", ["xmlbif", "net", "xdsl"])
def test_positions_keep_their_layout(extension, read):
    places = {("a",): {"pos": "-1,0"}, ("b",): {"pos": "1,0"}, ("c",): {"pos": "0,0.5"}}
    layout = cmlang.Dag.from_links((), "abc", None, places)
    again = read(extension, text_in(extension, Network(garden().tables, layout)))
    a, b, c = (np.array(again.structure.attributes[v,]["pos"].split(","), float) for v in "abc")
    assert [*(b - a), *(c - a)] == [1600, 0, 800, 400]


@pytest.mark.parametrize("extension", FORMATS)
def test_marks_are_not_left_out_in_silence(extension, notes):
    text_in(extension, Network(garden().tables, cmlang.Dag((), "a", marks={"latent": "a"})))
    assert len(notes) == 1
    assert "latent" in notes[0]


SPLINTERS = [
    *'{}()[]<>;,|"%/*=&\\\n\0é',
    "/*",
    "//",
    "<!--",
    "-1",
    "1e400",
    "default",
    "table",
    "a",
]


def altered(rng, text):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 1, 1, 5, 40, len(text)])
        copied = text[rng.randrange(len(text) + 1) :][: rng.randrange(80)]
        text = text[:start] + rng.choice(["", "", rng.choice(SPLINTERS), copied]) + text[end:]
    return text


def check_alterations(read, extension, text, rounds):
    rng = random.Random(extension)
    for _ in range(rounds):
        try:
            network = read(extension, altered(rng, text))
        except cmlang.Error as error:
            assert f"m.{extension}" in str(error)
        else:
            assert all(np.allclose(t.values.sum(-1), 1) for t in network.tables.values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("extension", FORMATS)
def test_cut_and_altered_files_get_only_errors(extension, read, notes):
    check_alterations(read, extension, text_in(extension, garden()), 1000)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("extension", FORMATS)
def test_altered_files_of_other_programs_get_only_errors(extension, corpus, read, notes):
    for path in sorted((corpus / extension).iterdir()):
        if path.stat().st_size < 7000:
            check_alterations(read, extension, path.read_text(), 100)


def peer_cases(extension, tmp_path):
    """Each gives a file, its network, and a variable to observe in its first state."""
    for seed in range(8):
        network = random_network(random.Random(seed), letters(5), fewest_states=2)
        path = tmp_path / f"m{seed}.{extension}"
        path.write_text(text_in(extension, network))
        *targets, observed = network.tables
        evidence = {observed: network.states[observed][0]}
        for target in targets:
            yield str(path), target, evidence, cmlang.prob(network, target, given=evidence).values


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("extension", ["bif", "net"])
@pytest.mark.peers
def test_pyagrum_reads_our_files(extension, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    for path, target, evidence, ours in peer_cases(extension, tmp_path):
        theirs = pyagrum.getPosterior(pyagrum.loadBN(path), target=target, evs=evidence)
        assert theirs.toarray() == pytest.approx(ours, abs=1e-5)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("extension", "reader"),
    [("bif", "BIFReader"), ("xmlbif", "XMLBIFReader"), ("xdsl", "XDSLReader")],
)
@pytest.mark.peers
def test_pgmpy_reads_our_files(extension, reader, tmp_path):
    reader = getattr(pytest.importorskip("pgmpy.readwrite"), reader)
    engine = pytest.importorskip("pgmpy.inference").VariableElimination
    for path, target, evidence, ours in peer_cases(extension, tmp_path):
        theirs = engine(reader(path).get_model()).query([target], evidence, show_progress=False)
        assert theirs.values == pytest.approx(ours, abs=1e-9)
