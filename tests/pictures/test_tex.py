"""TikZ and LaTeX: their source, and that TeX accepts it."""

import random
import re
import shutil
import string
import subprocess

import pytest

import cmlang
from cmlang import Structure
from cmlang.pictures import latex, tex, tikz
from tests.support import AWKWARD_NAMES, error_of, random_dag, value_of

NAMES = [*AWKWARD_NAMES, *string.punctuation, r"\end{document}", "^^5c", "a\n\nb", "α1", "β-cell"]
TABLES = """
states a: "[0, 5)", "*&%"
p = table a, b { 0.1 0.2; 0.69999 1e-5 }
q = table c | b { 0: 0.9 0.1; 1: 0.2 0.8 }
"""

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


@pytest.mark.parametrize(
    ("value", "formula"),
    [
        ("(<b, a>, <c>)", r"(\{a, b\}, \{c\})"),
        ("<{a, b}, c | x10, x2>", r"\{a, b\} \mathrel{\perp\!\!\!\perp} c \mid x_{2}, x_{10}"),
        ("{<a, b | {}>}", r"\{(a \mathrel{\perp\!\!\!\perp} b)\}"),
        ("(factorization dag { a -> b })", r"P(a) \, P(b \mid a)"),
        ("(ratio (<a, b>, <b, c>))", r"\displaystyle \frac{\{a, b\} \cdot \{b, c\}}{\{b\}}"),
        (
            "(imset dag { a; b })",
            r"\delta_{\emptyset} - \delta_{\{a\}} + \delta_{\{a, b\}} - \delta_{\{b\}}",
        ),
    ],
)
def test_formulas(value, formula):
    assert value_of(f"export latex {value}") == f"${formula}$\n"


def test_a_table_has_a_row_for_each_cell():
    assert value_of(TABLES + "export latex p").split("\n")[1:7] == [
        r"  $a$ & $b$ & $P(a, b)$ \\",
        r"  \hline",
        r"  {}[0, 5) & 0 & 0.1 \\",
        r"  {}[0, 5) & 1 & 0.2 \\",
        r"  {}*\&\% & 0 & 0.69999 \\",
        r"  {}*\&\% & 1 & $1 \cdot 10^{-5}$ \\",
    ]


def test_a_conditional_table_has_a_row_for_each_given_state():
    assert value_of(TABLES + "export latex q").split("\n")[1:6] == [
        r"  & \multicolumn{2}{c}{$P(c \mid b)$} \\",
        r"  $b$ & 0 & 1 \\",
        r"  \hline",
        r"  0 & 0.9 & 0.1 \\",
        r"  1 & 0.2 & 0.8 \\",
    ]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("x12'", "x_{12}'"),
        ("β", r"\beta"),
        ("x_1", r"\textit{x\_1}"),
        ("a--b", r"\textit{a-{}-b}"),
        (r"\x", r"\textit{\ensuremath{\backslash}x}"),
    ],
)
def test_names(name, source):
    assert tex.variable(name) == source


def test_latex_of_a_graph_names_tikz():
    assert "export tikz" in str(error_of("a -> b; export latex"))


def test_tikz_joins_the_nodes_that_the_graph_does():
    pytest.importorskip("pygraphviz")
    dag = random_dag(random.Random(1), 8, bidirected=0.15)
    source = tikz.write(dag)
    names = dict(re.findall(r"\((n\d+)\) at .* \{\$(\w)\$\}", source))
    links = re.findall(r"\\draw\[(<?->).*?\((n\d+)\).*\((n\d+)\);", source)
    assert sorted((names[a], symbol, names[b]) for symbol, a, b in links) == sorted(dag.links)


def test_tikz_is_refused_past_the_lengths_of_tex():
    with pytest.raises(cmlang.Error, match="500 cm"):
        tikz.write(Structure([[f"v{k}" for k in range(1000)]]))


def compiled(folder, preamble, sources):
    """TeX's log, for a document that must be read to its end."""
    body = "\n".join([*sources, r"\typeout{The end}"])
    document = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, timeout=120).stdout


@needs_pdflatex
def test_latex_compiles_with_no_package(tmp_path):
    structure = Structure([NAMES[:9], NAMES[5:]])
    reports = (cmlang.parts, cmlang.ratio, cmlang.imset, cmlang.factorization, cmlang.local)
    values = [structure, *(report(structure) for report in reports)]
    values += [value_of(TABLES + text) for text in ("p", "q", "p |> q")]
    values += [value_of("a -> b <- c; why dsep a, c | b").route]
    log = compiled(tmp_path, "", map(latex.write, values))
    assert b"The end" in log and b"Missing character" not in log, log.decode(errors="replace")


@needs_pdflatex
def test_tikz_compiles_with_no_library(tmp_path):
    pytest.importorskip("pygraphviz")
    dag = random_dag(random.Random(2), len(NAMES), 0.02, 0.003, NAMES)
    texts = [
        TABLES + "q",
        "essential dag { a -> b -> c <- d }",
        "dag G { a [exposure]; b [outcome]; c [latent]; d [adjusted]; e [selected] }; G",
        'P = <"a%">, <b>, <"a%", b, c>; draw (why dsep "a%", b | c)',
        "a -> b; draw (why apply script { reverse a -> b })",
    ]
    values = [dag, Structure([NAMES]), *map(value_of, texts)]
    log = compiled(tmp_path, r"\usepackage{tikz}", map(tikz.write, values))
    assert b"The end" in log and b"Overfull \\hbox" not in log, log.decode(errors="replace")
