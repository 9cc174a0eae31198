import pytest

from cmlang import Error
from cmlang.formats import net
from cmlang.source import Source

WHOLE = """net { node_size = (80 40); }
node A { states = ("no" "yes"); label = "50%; \\"a\\" }"; position = (10 200); }
node B { states = ("off" "on"); }
node C { states = ("low" "high"); }
potential (A) { data = (0.5 0.5); }
potential (B |) { data = (0.5 0.5); experience = (10); }
potential (C | A B) {
  data = (((0.1 0.9)  % A=no; "B=off 7
           (0.2 0.8)) ((0.3 0.7) (0.4 0.6)));
}
"""


def read(text):
    return net.read(Source(text, "m.net"))


def test_the_node_varies_fastest():
    network = read(WHOLE)
    assert network.tables["C"].given == ("A", "B")
    assert network.tables["C"].values.tolist() == [
        [[0.1, 0.9], [0.2, 0.8]],
        [[0.3, 0.7], [0.4, 0.6]],
    ]
    assert network.structure.attributes == {("A",): {"pos": "10,-200"}}


@pytest.mark.parametrize(
    "text",
    [
        WHOLE.replace("node B", "discrete node B % the switch\n"),
        WHOLE.replace("node B", "NODE B").replace("data", "DATA"),
        WHOLE.replace("net { node_size = (80 40); }", "class Lamp { inputs = ();") + "} % Lamp",
        WHOLE.replace(
            "experience = (10);", "model_nodes = (); model_data = (if (A <= 1, A == 1, 0));"
        ),
        WHOLE.replace('("off" "on")', "(off on )"),
    ],
)
def test_dialects(text):
    assert read(text) == read(WHOLE)


@pytest.mark.parametrize(
    ("attributes", "states"),
    [
        ("states = (0 1.50);", ("0", "1.50")),
        (r'states = ("<5%" "a \"b\" \\");', ("<5%", 'a "b" \\')),
        ('states = ("" ""); subtype = number; state_values = (2 4);', ("2", "4")),
        ('states = ("" ""); subtype = interval; state_values = (0 1 5);', ("0 - 1", "1 - 5")),
        ('states = ("" ""); subtype = boolean;', ("false", "true")),
    ],
)
def test_states(attributes, states):
    assert read(WHOLE.replace('states = ("off" "on");', attributes)).states["B"] == states


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ("node B", "continuous node B", "3:1", "`B` is a continuous node"),
        ("node B", "decision B", "3:1", "`B` is a decision node"),
        ("node B", "discrete decision B", "3:1", "`B` is a decision node"),
        ("node B", "utility B", "3:1", "`B` is a utility node"),
        ("node B", "instance B : Lamp (x = A; y = z)", "3:1", "`B` is an instance node"),
        ("node B", "node B 2", "3:1", "cannot hold a space"),
        ('states = ("off" "on");', "", "3:1", "`B` has no states"),
        ('"off" "on"', '"off" ""', "3:1", "a name cannot be empty"),
        ('"on");', '"on"); states = (a b);', "3:33", "`states` is given twice"),
        ('"on");', '"on")', "3:10", "unexpected `states`"),
        ("(A) { data = (0.5 0.5);", "(A) {", "5:1", "has no `data`"),
        ("(A) { data = (0.5 0.5);", "(A) { model_data = (Binomial (1, 0.5));", "5:1", "expression"),
        ("(C | A B)", "(C A | B)", "7:1", "with one node"),
        ("(C | A B)", "(C | A)", "8:3", "has 8 numbers, but needs 4"),
    ],
)
def test_errors(old, new, place, cause):
    with pytest.raises(Error) as caught:
        read(WHOLE.replace(old, new))
    assert str(caught.value).startswith(f"m.net:{place}: error: ")
    assert cause in caught.value.message


def test_rows_are_written_in_nested_brackets():
    data = "data = (((0.1 0.9) (0.2 0.8)) ((0.3 0.7) (0.4 0.6)));"
    assert f"potential ( C | A B ) {{ {data} }}" in " ".join(net.write(read(WHOLE)).split())
