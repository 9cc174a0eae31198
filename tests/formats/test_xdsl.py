import pytest

import cmlang
from cmlang import Error
from cmlang.formats import xdsl

WHOLE = """<smile version="1.0" id="lamp"><nodes>
<cpt id="A"><state id="no"/><state id="yes"/><probabilities>0.5 0.5</probabilities></cpt>
<cpt id="B"><state id="off"/><state id="on"/><probabilities>0.5 0.5</probabilities></cpt>
<cpt id="C"><state id="low"/><state id="high"/><parents>A B</parents>
<probabilities>0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6</probabilities></cpt>
<deterministic id="D"><state id="f"/><state id="t"/><parents>A B</parents>
<resultingstates>f t f f</resultingstates></deterministic>
</nodes><extensions><genie><submodel id="inner">
<node id="A"><name>Another name</name><position>10 20 30 60</position></node>
</submodel></genie></extensions></smile>
"""


def read(text):
    return xdsl.read_bytes(text.encode(), "m.xdsl")


def test_the_node_varies_fastest():
    tables = read(WHOLE).tables
    assert tables["C"].given == tables["D"].given == ("A", "B")
    assert tables["C"].values.tolist() == [[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.4, 0.6]]]
    assert tables["D"].values.tolist() == [[[1, 0], [0, 1]], [[1, 0], [1, 0]]]


def test_a_position_is_the_middle_of_the_box():
    assert read(WHOLE).structure.attributes == {("A",): {"pos": "20,40"}}


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("deterministic", "equation", 6, "`D` is an equation node"),
        ("deterministic", "decision", 6, "`D` is a decision node"),
        ("deterministic", "utility", 6, "`D` is a utility node"),
        ("deterministic", "noisymax", 6, "`D` is a noisy-MAX node"),
        ('id="B"', 'id="B" dynamic="plate"', 3, "`B` is a temporal node"),
        ("</nodes>", '</nodes><dynamic numslices="3"/>', 8, "a temporal part"),
        ("f t f f", "f t f", 7, "has 3 resulting states, but needs 4"),
        ("f t f f", "f t f x", 7, "`x` is not a state of `D`"),
        ("<probabilities>0.5 0.5</probabilities>", "", 2, "lacks <probabilities>"),
        ("A B", "A E", 4, "`E` is not a declared variable"),
        ("smile", "BIF", 1, "starts with <BIF>"),
    ],
)
def test_errors(old, new, line, cause):
    with pytest.raises(Error) as caught:
        read(WHOLE.replace(old, new))
    assert str(caught.value).startswith(f"m.xdsl:{line}:")
    assert cause in caught.value.message


def test_a_file_signed_by_agrum_has_its_parents_reversed(tmp_path, capsys):
    (network,) = cmlang.Session().run("states b: x, y, z; random ({a, b} -> c)")
    table = network.tables["c"]
    text = cmlang.export(network, "xdsl").replace(
        " ".join(table.given), " ".join(table.given[::-1])
    )

    def signed_by(app):
        signature = f'<extensions><genie app="{app}"/></extensions></smile>'
        (tmp_path / "n.xdsl").write_text(text.replace("</smile>", signature))
        return cmlang.load(tmp_path / "n.xdsl")

    assert signed_by("aGrUM 3.3.1") == network != signed_by("GeNIe 4.1")
    assert "first parent fastest" in capsys.readouterr().err
    with pytest.raises(cmlang.Error, match="is not known"):
        signed_by("aGrUM 3.10.0")


@pytest.mark.peers
def test_xdsl_that_pyagrum_wrote_reads_as_the_network_that_it_held(tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    (network,) = cmlang.Session().run("states b: x, y, z; random ({a, b, c} -> d -> e <- b)")
    cmlang.save(network, tmp_path / "n.bif")
    pyagrum.saveBN(pyagrum.loadBN(str(tmp_path / "n.bif")), str(tmp_path / "n.xdsl"))
    for name, table in cmlang.load(tmp_path / "n.xdsl").tables.items():
        assert network.tables[name].along(table.axes) == pytest.approx(table.values, abs=1e-5)
