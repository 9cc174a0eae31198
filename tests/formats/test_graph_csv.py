import random

import pytest

import cmlang
from tests.formats.graph_support import graph, loaded, notes, refusal
from tests.support import random_dag

CHAIN = "dag { rain -> wet -> slip }"
CHAINS = [
    "from,to\nrain,wet\nwet,slip",
    "rain,wet\nwet,slip",
    "Ursache,Wirkung\nrain,wet\nwet,slip",
    "Child node,Parent node\nwet,rain\nslip,wet",
    '"","from","to"\n"1","rain","wet"\n"2","wet","slip"',
    '"from","to"\n"1","rain","wet"\n"2","wet","slip"',
    ",x,y\n0,rain,wet\n1,wet,slip",
    "Id,Source,Target,Type\n0,rain,wet,Directed\n1,wet,slip,Directed",
    "rain,-->,wet\nslip,<-,wet",
    "v,w,e\nrain,wet,->\nwet,slip,->",
    "rain,wet,0.5\nwet,slip,2",
    "rain,wet,slip\n0,1,0\n0,0,1\n0,0,0",
    "rain,wet,slip\n0,0.5,0\n0,0,2\n0,0,0",
    ",rain,wet,slip\nslip,0,0,0\nrain,0,1,0\nwet,0,0,1",
    "node,rain,wet,slip\nrain,,1,\nwet,,,1\nslip,,,",
    "rain,wet,slip\nrain,0,1,0\nwet,0,0,1\nslip,0,0,0",
    "rain,0,1,0\nwet,0,0,1\nslip,0,0,0",
    ",rain,wet,slip\n0,0.0,1.0,0.0\n1,0.0,0.0,1.0\n2,0.0,0.0,0.0",
    "rain,wet,slip\nFALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nFALSE,FALSE,FALSE",
]


@pytest.mark.parametrize("text", CHAINS)
def test_layouts_as_people_save_them(text):
    variants = [text, text.replace(",", ";"), text.replace(",", "\t"), text.replace(",", ", ")]
    variants += [text.replace(",", ";").replace(".", ","), "sep=|\n" + text.replace(",", "|")]
    variants += [text.replace("\n", "\n,,\n\n"), text.replace("\n", ",\n") + ",\n"]
    variants += [
        f"{title}\n{text}" for title in ("My graph", "My graph,,\n,,", "# Made by me, now")
    ]
    for variant in variants:
        with notes():
            assert loaded("g.csv", variant) == graph(CHAIN), variant


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("a,b", "dag { a -> b }"),
        ("a,b\nc,d", "dag { a -> b; c -> d }"),
        ("X1,X2\nX3,X4\nX4,X5", "dag { X1 -> X2; X3 -> X4 -> X5 }"),
        ("i,j\n0,1\n1,2", "dag { 0 -> 1 -> 2 }"),
        ("0,1\n1,2\n2,3", "dag { 0 -> 1 -> 2 -> 3 }"),
        ("a b\nb c", "dag { a -> b -> c }"),
        ("from,to\na,b\nc,\n,d", "dag { a -> b; c; d }"),
        ("from;to\na,b;c,d", 'dag { "a,b" -> "c,d" }'),
        ("Exported, today\nfrom,to\na,b", "dag { a -> b }"),
        ("a,parent\nparent,child", "dag { a -> parent -> child }"),
        ("from,to,type\na,b,undirected", "graph { a -- b }"),
        ("a,b,--\nb,c,->", "pdag { a -- b -> c }"),
        ("a,b\n0,1\n0,0", "dag { a -> b }"),
        (",a,b\na,0,1\nb,1,0", "graph { a -- b }"),
        ("node,1,2,3\n1,0,1,0\n2,0,0,1\n3,0,0,0", "dag { 1 -> 2 -> 3 }"),
        ("0,1,2\n0,1,0\n0,0,1\n0,0,0", "dag { 0 -> 1 -> 2 }"),
        ("a,b,c\n0,1,0\n1,0,1\n0,0,0", "pdag { a -- b -> c }"),
        ('"a" "b"\n"a" 0 1\n"b" 0 0', "dag { a -> b }"),
    ],
)
def test_reading(text, source):
    with notes():
        assert loaded("g.csv", text) == graph(source)


def test_random_matrices_in_each_layout():
    rng = random.Random(0)
    for _ in range(200):
        names = rng.choice([None, list("0123456789"), list("123456789")])
        dag = random_dag(rng, rng.randint(2, 7), names=names)
        order = rng.sample(dag.nodes, len(dag.nodes))
        rows = [[a, *(str(int((a, b) in dag.arrows)) for b in order)] for a in order]
        table = rng.choice([[["", *order], *rows], [order, *(row[1:] for row in rows)]])
        text = "\n".join(map(",".join, table))
        assert loaded("g.csv", text) == dag, text
        assert loaded("g.csv", text, transpose=True).arrows == {(b, a) for a, b in dag.arrows}


def test_other_columns_and_weights_are_kept():
    arrow = ("a", "->", "b")
    assert loaded("g.csv", "from,to,p\na,b,0.5").attributes == {arrow: {"p": "0.5"}}
    assert loaded("g.csv", ";a;b\na;0;0,5\nb;0;0").attributes == {arrow: {"weight": "0.5"}}


def test_a_first_row_in_doubt():
    text = "smoke,cancer\nrain,wet\n"
    assert "may be a header or an arrow" in refusal("g.csv", text)
    assert loaded("g.csv", text, header=True) == graph("dag { rain -> wet }")
    assert loaded("g.csv", text, header=False) == graph("dag { smoke -> cancer; rain -> wet }")
    with notes() as said:
        loaded("g.csv", text + "wet,slip")
    assert "is read as a header" in said[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("from,to\na,b\nb,c\nc,a", "g.csv:4:1: error: the arrows form a cycle: a -> b -> c -> a"),
        ("from,to\na,b\nb,a", "`undirected` in a third column"),
        ("from,to\na,b\nTotal", "3:1: error: this row has only one cell"),
        ("from,to\na,b\nc,d,e", "3:1: error: this row has 3 cells"),
        ('from,to\na,b\n"c,d\ne,f', "3:1: error: this is not valid CSV: a quote"),
        ("from,to,link\na,b,o->", "PAG"),
        ("from,to,link\na,b,->\nb,c,=>", "`=>` is not a kind of link"),
        ("a,b,c\n0,1,0\n0,0,1", "2 rows and 3 columns"),
        ("a,b,c\n0,1,0\n0,0\n0,0,0", "3:1: error: this row of the matrix has 2 cells"),
        ("a,b,c\n0,1,NA\n0,0,1\n0,0,0", "`NA`, in the column c, is not a number"),
        ("a,b,c\n0,?,0\n0,0,1\n0,0,0", "2:1: error: `?`, in the column b, is not a number"),
        ("a,b,c,d\n?,1,0,0\n0,0,1,0\n0,0,0,0\n0,0,0,0", "`?`, in the column a"),
        ("rain,wet,slip", "neither an edge list nor"),
        ("a,b,c\n0,2,0\n3,0,0\n0,0,0", "the entries 2 and 3 form a cycle"),
        ("a,b,c\n1,0,0\n0,0,0\n0,0,0", "joins a node to itself"),
        ("a,b,a\n0,1,0\n0,0,1\n0,0,0", "names `a` twice"),
        (",a,b\na,0,1\nc,0,0", "the row `c` has no column"),
        ("0,1,0\n0,0,1\n0,0,0", "the matrix has no names"),
        ("A,B,C,D\nyes,no,no,yes\nno,yes,no,no", "`fit` reads"),
        ("words\nalone", "no row of two or more cells"),
    ],
)
def test_errors(text, said):
    with notes():
        assert said in refusal("g.csv", text)


def test_options_that_do_not_apply_are_refused():
    assert "this is an edge list" in refusal("g.csv", "from,to\na,b", transpose=True)
    assert "`transpose:` is for CSV" in refusal("g.dag", "a -> b", transpose=True)


def test_tabs_are_told_by_the_opening():
    assert loaded("g.tsv", "from\tto\na\tb\n") == graph("dag { a -> b }")


def test_writing():
    assert cmlang.export(graph('dag { a -> "b,c"; d }'), "csv") == 'from,to\na,"b,c"\nd,\n'
    assert cmlang.export(graph("dag { a <-> b }"), "csv") == "from,to,link\na,b,bidirected\n"


def test_a_known_header_whose_words_are_nodes_is_in_doubt(tmp_path):
    (file := tmp_path / "e.csv").write_text("Cause,Effect\nCause,M\nM,Effect\n")
    with pytest.raises(cmlang.Error, match="header: false"):
        cmlang.load(file)
    assert len(cmlang.load(file, header=False).arrows) == 3
