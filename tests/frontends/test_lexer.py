import random
import subprocess
import sys

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Generic, Keyword, Name, Number, Operator, String

from cmlang.frontends.lexer import CmLexer


def marked(text, kind):
    return [piece for token, piece in CmLexer().get_tokens(text) if token is kind]


def test_pygments_finds_it_by_name_and_by_extension():
    assert isinstance(get_lexer_by_name("cm"), CmLexer)
    assert isinstance(get_lexer_for_filename("model.cm"), CmLexer)


@pytest.mark.parametrize(
    ("text", "kind", "pieces"),
    [
        ("dsep a, b | c; equiv P (reduce P)", Name.Function, ["dsep", "equiv", "reduce"]),
        ("assert not dsep a, b\nwhy equiv P Q", Name.Function, ["dsep", "equiv"]),
        ("H = moral G; core P == core<a>", Name.Function, ["moral", "core", "core"]),
        ("marginals | a = yes", Name.Function, ["marginals"]),
        ("script T { drop 6; swap 3 }", Name.Function, ["drop", "swap"]),
        ("count -> size; a <- b; P |> Q; A <= B", Name.Function, []),
        ("table C | B {\n no | no: 0.9 0.1 }", Name.Function, []),
        ("K1 = <u>; P' = K1; prob A = yes", Name.Variable, ["K1", "P'"]),
        ("dag G { in -> {not, graph} }; size G in G", Keyword, ["dag", "in"]),
        ("network N { table A { 0.5 0.5 } }", Keyword, ["network", "table"]),
        ("dagger -> table.x -> not'", Keyword, []),
        ("states A: true,\n false; true", Keyword.Constant, ["true"]),
        ("member G seed: 1", Name.Attribute, ["seed"]),
        ("[12, 0.25, 1e-3, 1/3, x1, 2b]", Number, ["12", "0.25", "1e-3", "1/3"]),
        ("a → b <-> c; P ▷ Q", Operator, ["→", "<->", "▷"]),
        (r'"a # \" b" -> "open', String.Double, [r'"a # \" b"', '"open']),
        ("size P  # four\n#=> 4", Comment.Single, ["# four"]),
        ("size P  # four\n#=> 4", Generic.Output, ["#=> 4"]),
    ],
)
def test_colours(text, kind, pieces):
    assert marked(text, kind) == pieces


def test_any_text_comes_back_whole_and_without_errors():
    rng = random.Random(0)
    pieces = [*"{}()<>[]|,;:=#\"\\'.$ \n∅é", "dag", "script", "states", "not", "a", "1", "->"]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=12))
        tokens = list(CmLexer().get_tokens_unprocessed(text))
        assert "".join(piece for _, _, piece in tokens) == text
        assert Error not in {token for _, token, _ in tokens}


def test_colouring_loads_neither_numpy_nor_the_parser():
    program = (
        "import sys; from cmlang.frontends.lexer import CmLexer;"
        "list(CmLexer().get_tokens('prob a | b = yes'));"
        "sys.exit(bool({'numpy', 'lark'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
