"""Which blocks each kind of document has. Each text is shown with its answers, and run without."""

import re
from pathlib import Path

import pytest

from cmlang.frontends.documents import update_all

MARKDOWN = [
    *(
        f"```{info}\n1\n#=> 1\n```\n"
        for info in [
            *["cm", " CM ", "cmlang", "{cm}", "{.cm}", "{#one .cm}", "{cm, echo=true}"],
            *['cm title="do not skip this"', "{code-block} cm", "{code-cell} cm"],
        ]
    ),
    *(
        f"```{info}\nnot run $\n```\n"
        for info in ["", "cmake", "cm-x", "python cm", "cm skip", "{.cm .skip}", "{cm eval=FALSE}"]
    ),
    "~~~~cm\nx = 1\n~~~~\n\ntext\n```cm\nx\n#=> 1\n```",
    "1. one\n\n   - ```cm\n     1\n     #=> 1\n     ```\n",
    "> > ```cm\n> >\n> > 1\n> > #=> 1\n> > ```\n",
    "-\t```cm\n\t1\n\t#=> 1\n\t```\n",
    ">```cm\n>\t1\n>\t#=> 1\n>```\n",
    "  ```cm\n 1\n #=> 1\n  ```\n",
    "```cm\n1\n#=> 1",
    "```{code-block} cm\n:caption: One\n:linenos:\n\n1\n#=> 1\n```\n",
    "```{code-block} cm\n---\ncaption: One\n---\n1\n#=> 1\n```\n",
    "> ````{note}\n> ```cm\n> 1\n> #=> 1\n> ```\n> ````\n",
    "::: {.callout-note}\n```cm\n1\n#=> 1\n```\n:::\n",
    ":::{code-block} cm\n:linenos:\n1\n#=> 1\n:::\n",
    "::::{note}\n:::{cm}\n1\n#=> 1\n:::\n::::\n",
    "```{eval-rst}\n.. code-block:: cm\n\n   1\n   #=> 1\n```\n",
    "```{cm}\n#| eval: false\n$\n```\n",
    "<!-- cm: skip -->\n\n```cm\n$\n```\n```cm\n1\n#=> 1\n```\n",
    "````markdown\n```cm\n$\n```\n````\n\n    ```cm\n    $\n    ```\n<!--\n```cm\n$\n```\n-->\n",
    '!!! note "One"\n    ```cm\n    1\n    #=> 1\n    ```\n\nText\n\n    ```cm\n    $\n    ```\n',
    '- ???+ tip\n\n      === "Tab"\n\n          ```cm\n          1\n          #=> 1\n          ```',
    "!!! note\n\n        ```cm\n        $\n        ```\n\n!!! tip\n```cm\n1\n#=> 1\n```\n",
    '```cm\nitem 1 ["```"]\n#=> "```"\n```\n',
]
RST = [
    ".. code-block:: cm\n\n   x = 1\n\n   x\n   #=> 1\n\nText\n\n.. code:: cm\n\n\tx\n\t#=> 1",
    ".. code-block:: cm\n   :caption: One\n      more\n\n   1\n   #=> 1\n",
    ".. note::\n\n   Text\n\n   .. sourcecode:: cm\n\n      1\n      #=> 1\n\n   Text\n",
    "1. - .. code-block:: cm\n\n        1\n        #=> 1\n\n     Text\n",
    ".. cm::\n\n   1\n   #=> 1\n\n.. cm:: 2\n        #=> 2\n",
    ".. cm: skip\n\n.. code-block:: cm\n\n   $\n",
    "Like this::\n\n   .. code-block:: cm\n\n      $\n",
    ".. code-block:: rst\n\n   .. code-block:: cm\n\n      $\n",
    ".. A comment\n\n   .. code-block:: cm\n\n      $\n",
    "..\n\n   .. code-block:: cm\n\n      1\n      #=> 1\n",
    ".. highlight:: cm\n\nSo::\n\n   1\n   #=> 1\n\n.. code-block::\n\n   2\n   #=> 2\n",
    ".. highlight:: cm\n\n.. So::\n\n   $\n\n.. code:: sh\n\n   $\n\n.. math::\n\n   $\n",
    ".. highlight:: cm\n\n.. highlight:: sh\n\nSo::\n\n   $\n",
    ".. code-block:: cmake\n\n   $\n\n.. code-block:: cm\n",
]
LATEX = [
    "50\\% \\begin{minted}{cm}\nx = 1\n\\end{minted}\n\\begin{minted}{cm}\nx\n#=> 1\n\\end{minted}",
    "  \\begin{minted}[linenos,\n    label={a [b]}]{cm}\n  1\n  #=> 1\n  \\end{minted}\n",
    "\\begin{lstlisting}[language=cm]\n{a}\n#=> {a}\n\\end{lstlisting}\n",
    "\\begin{lstlisting}[caption={A}, % why\n  language = {cm}]\n1\n#=> 1\n\\end{lstlisting}\n",
    "\\begin{lstlisting}\n$\n\\end{lstlisting}\n\\begin{minted}{cmake}\n$\n\\end{minted}\n",
    "\\begin{minted}\n[frame=lines]\n{cm}\n1\n#=> 1\n\\end{minted}\n",
    "\\begin{lstlisting}[caption={language=R}, language=cm]\n1\n#=> 1\n\\end{lstlisting}\n",
    "\\lstset{a={b},\n language=cm}\n\\begin{lstlisting}\n[a]\n#=> [a]\n\\end{lstlisting}\n",
    "\\lstset{language=cm}\\begin{lstlisting}[language={[x86masm]Assembler}]\n$\n\\end{lstlisting}",
    "\\lstset{language=cm}\\begin{lstlisting}[style=shell]\n$\n\\end{lstlisting}",
    "\\lstset{language=cm}\\lstset{language=R}\n\\begin{lstlisting}\n$\n\\end{lstlisting}\n",
    "\\iffalse\n\\begin{minted}{cm}\n$\n\\end{minted}\n\\fi\n",
    "\\iffalse\n\\else\n\\let\\ifa\\iffalse\n\\begin{minted}{cm}\n1\n#=> 1\n\\end{minted}\n\\fi\n",
    "% cm: skip\n\\begin{minted}{cm}\n$\n\\end{minted}\n",
    "% \\begin{minted}{cm}\n% $\n\\verb|\\begin{minted}{cm}|\n",
    "\\begin{verbatim}\n\\begin{minted}{cm}\n$\n\\end{minted}\n\\end{verbatim}\n",
    '\\begin{minted}{cm}\n{"\\u005cend{minted}"}\n#=> {"\\\\end {minted}"}\n\\end{minted}\n',
]
CASES = {"notes.md": MARKDOWN, "notes.rst": RST, "notes.tex": LATEX}


@pytest.mark.parametrize(("name", "text"), [(n, text) for n in CASES for text in CASES[n]])
@pytest.mark.parametrize(("opening", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_blocks_are_found(tmp_path, name, text, opening, ending):
    def saved(text):
        return (opening + text.replace("\n", ending)).encode()

    path = tmp_path / name
    path.write_bytes(saved(re.sub(r"\n.*#=>.*", "", text)))
    assert update_all([path], check=False) == 0
    assert path.read_bytes() == saved(text)
    assert update_all([path], check=True) == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "```{.cm .skip}\n1\n#=> 2\n```\n"),
        ("a.md", "<!-- cm: skip -->\n```cm\n1\n#=> 2\n```\n"),
        ("a.rst", ".. cm: skip\n\n.. code:: cm\n\n   1\n   #=> 2\n"),
        ("a.tex", "% cm:skip\n\\begin{minted}{cm}\n1\n#=> 2\n\\end{minted}\n"),
    ],
)
def test_answers_in_a_marked_block_stay_and_get_no_note(tmp_path, capsys, name, text):
    (path := tmp_path / name).write_text(text)
    assert update_all([path], check=False) == 0
    assert (path.read_text(), capsys.readouterr().err) == (text, "")


def test_answers_that_no_block_holds_get_a_note(tmp_path, capsys):
    (path := tmp_path / "notes.md").write_text("```text\n1\n#=> 2\n```\n")
    assert update_all([path], check=True) == 0
    assert "they are not checked" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.rst", "Text\n\n.. code:: cm\n\n   size qqq\n", "a.rst:5:9: error: nothing is named"),
        ("a.tex", "\n\\begin{minted}{cm}\n size qqq\n\\end{minted}", "a.tex:3:7: error: nothing"),
        ("a.tex", "\n\\begin{minted}{cm}\n1\n", "a.tex:2:1: error: this has no `\\end{minted}`"),
        ("a.tex", "\\begin{minted}{cm}\n1 \\end{minted}", "a.tex:2:1: error: `\\end{minted}` must"),
        ("a.md", "```{note}\n" * 200, "a.md:65:1: error: fences are nested"),
    ],
)
def test_errors(tmp_path, monkeypatch, capsys, name, text, message):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text(text)
    assert update_all([Path(name)], check=False) == 2
    assert capsys.readouterr().err.startswith(message)
