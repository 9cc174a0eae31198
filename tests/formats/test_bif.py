import pytest

from cmlang import Error
from cmlang.formats import bif
from cmlang.source import Source

VARIABLES = """network test { }
variable A { type discrete [ 2 ] { no, yes }; }
variable B { type discrete [ 2 ] { off, on }; }
variable C { type discrete [ 2 ] { low, high }; }
probability ( A ) { table 0.5, 0.5; }
probability ( B ) { default 0.5 0.5; }
"""
ROWS = "(no, off) 0.1, 0.9; (no, on) 0.2, 0.8; (yes, off) 0.3, 0.7; (yes, on) 0.4, 0.6;"
VALUES = [[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.4, 0.6]]]
WHOLE = f"{VARIABLES}probability ( C | A, B ) {{\n{ROWS}\n}}\n"


def read(text):
    return bif.read(Source(text, "m.bif"))


@pytest.mark.parametrize(
    "table",
    [
        f"( C | A, B ) {{ {ROWS} }}",
        f"(C|A,B){{{ROWS.replace(' ', '')}}};",
        f"( C | A B ) {{ {ROWS.replace(',', '')} }}",
        "( C | A, B ) { (yes, on) .4 .6; (no, on) .2 .8; (no, off) .1 .9; (yes, off) .3 .7; }",
        "( C | A, B ) { (yes, on) .4 .6; default .1 .9; (no, on) .2 .8; (yes, off) .3 .7; }",
        "( C | A, B ) { table 0.1, 0.2, 0.3, 0.4, 0.9, 0.8, 0.7, 0.6; }",
        '( "C" "A" "B" ) { table 0.1 0.2 // p(low; "x\n 0.3 0.4 /* } */ 0.9 0.8 0.7 0.6 ; }',
        '( C A B ) { ("no" "off") .1 .9; ("no""on") .2 .8; ("yes", off) .3 .7; default .4 .6; }',
        f"( C /* c */ | A, B ) // {{\n {{ {ROWS.replace(';', '; // (a) ;' + chr(10))} }}",
        f"( C | A, B ) {{ {ROWS.replace(',', ', /* (;) */')} }}",
        f'( C | A, B ) {{ property a = "b; }}" ;\n property no stop\n {ROWS} }}',
        f'( C | A, B ) {{ property two\n lines; property 5" wide;\n {ROWS}\n property x\n}}',
    ],
)
def test_dialects(table):
    found = read(f"{VARIABLES}probability {table}").tables["C"]
    assert found.given == ("A", "B")
    assert found.values.tolist() == VALUES


def test_blocks_come_in_any_order_and_keywords_in_any_case():
    text = WHOLE.removeprefix(VARIABLES) + VARIABLES
    for keyword in ("network", "variable", "type", "discrete", "probability", "table", "default"):
        text = text.replace(keyword, keyword.upper())
    assert read(text) == read(WHOLE)


@pytest.mark.parametrize(
    "state", ["0 to 35", "<5", "Asy/Patch", "high (>5)", "(0.5_1.2]", "12+", "é"]
)
def test_bare_states(state):
    network = read(WHOLE.replace("on", state).replace("no", state))
    assert network.states["A"] == (state, "yes")
    assert network.tables["C"].values.tolist() == VALUES


def test_bare_variables_may_hold_spaces():
    assert read(WHOLE.replace("A", "Lung cancer")).tables["C"].given == ("Lung cancer", "B")


def test_names_are_matched_in_nfc():
    text = WHOLE.replace("{ no,", "{ né,").replace("(no,", "(ne\u0301,")
    network = read(text.replace("| A", "| A\u0301").replace(" A ", " Á "))
    assert network.tables["C"].states["Á"] == ("né", "yes")


def test_a_position_is_kept():
    network = read(WHOLE.replace("yes };", 'yes }; property "position = (73, 165)" ;'))
    assert network.structure.attributes == {("A",): {"pos": "73,165"}}


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        (
            "(no, on) 0.2, 0.8;",
            "",
            "7:1",
            "the row for A = no, B = on in the table of `C` is missing",
        ),
        ("(no, on)", "(no, off)", "8:21", "A = no, B = off in the table of `C` is given twice"),
        ("(no, on)", "(no, onn)", "8:21", "`onn` is not a state of `B`"),
        ("(no, on)", "(no)", "8:21", "1 label for 2 parents"),
        ("0.9; (no, on) 0.2,", "0.9, 0.2; (no, on)", "8:1", "has 3 numbers, but needs 2"),
        ("0.8;", "0.8\n", "9:2", "expected `;`"),
        ("0.6;", "0.6; table 1 1 1 1 0 0 0 0;", "8:81", "is given twice over"),
        ("| A, B", "| A, D", "7:1", "`D` is not a declared variable"),
        ("| A, B", "| A, A", "7:1", "names `A` twice"),
        ("C | A, B", "C, A | B", "7:1", "only one variable before its `|`"),
        ("( B )", "( A )", "6:1", "`A` has a second table"),
        ("( B )", "( B | C )", "6:1", "cycle: B -> C -> B"),
        ("probability ( B ) { default 0.5 0.5; }", "", "3:1", "`B` has no table"),
        ("variable B", "variable A", "3:1", "`A` is declared twice"),
        ("variable B", "varible B", "3:1", "unexpected `varible`"),
        ("{ off, on }", "{ off, off }", "3:1", "has the state `off` twice"),
        ("{ off, on }", "{ off, on, dim }", "3:14", "lists 3 states, but declares 2"),
        ("discrete [ 2 ] { off", "continuous [ 2 ] { off", "3:14", "`B` is a continuous node"),
        ("0.6;\n}", "0.6;", "8:80", "unexpected end of the text"),
    ],
)
def test_errors(old, new, place, cause):
    with pytest.raises(Error) as caught:
        read(WHOLE.replace(old, new))
    assert str(caught.value).startswith(f"m.bif:{place}: error: ")
    assert cause in caught.value.message


@pytest.mark.parametrize(
    ("parents", "states", "cause"), [(50, "a, b", "cells"), (64, "a", "parents")]
)
def test_a_huge_table_is_refused_before_it_is_made(parents, states, cause):
    names = [f"v{number}" for number in range(parents + 1)]
    text = "".join(f"variable {name} {{ type discrete {{ {states} }}; }}" for name in names)
    with pytest.raises(Error, match=cause) as caught:
        read(f"{text} probability ( {' '.join(names)} ) {{ default 1 0; }}")
    assert "limit" in caught.value.message


def test_a_table_longer_than_one_token():
    states = [f"s{number}" for number in range(12_000)]
    rows = "".join(f"({state}) {n % 2}, {1 - n % 2};\n" for n, state in enumerate(states))
    network = read(
        f"variable A {{ type discrete {{ {', '.join(states)} }}; }}"
        "variable B { type discrete { no, yes }; }"
        f"probability (A) {{ table 1{' 0' * 11_999}; }} probability (B | A) {{ {rows} }}"
    )
    assert network.tables["B"].values[:, 0].tolist() == [0, 1] * 6_000


def test_the_layout_written_is_bnlearns():
    assert bif.write(read(WHOLE)).endswith(
        "variable C {\n  type discrete [ 2 ] { low, high };\n}\n"
        "probability ( A ) {\n  table 0.5, 0.5;\n}\n"
        "probability ( B ) {\n  table 0.5, 0.5;\n}\n"
        "probability ( C | A, B ) {\n  (no, off) 0.1, 0.9;\n  (yes, off) 0.3, 0.7;\n"
        "  (no, on) 0.2, 0.8;\n  (yes, on) 0.4, 0.6;\n}\n"
    )
