"""Real Sphinx sites."""

import os
import re
import subprocess
import sys
import time
from html import unescape

import pytest

pytest.importorskip("sphinx")

GOOD = """\
Notes
=====

.. cm::

   load "g.dag"
   dsep a, b
   #=> stale
   parents qqq
   #=> error

The parents are :cm:`parents c`, and a name is :cm:`item 1 ["<b>"]`.

.. code-block:: cm

   shown $ only
"""
BAD = """\
Notes
=====

.. cm::

   a -> b
   assert dsep a, b
   parents qqq

A paragraph whose
second line has :cm:`size rrr`, and
whose third has :cm:`x = 1`.

.. cm:: a -> $

.. toctree::

   other
"""


@pytest.fixture
def build(tmp_path):
    (tmp_path / "conf.py").write_text('extensions = ["cmlang"]\n')

    def run(builder="html", **pages):
        for name, text in pages.items():
            (tmp_path / f"{name}.rst").write_text(text, encoding="utf-8")
        options = ["-q", "-W", "--no-color", "-b", builder, tmp_path, tmp_path / "_build"]
        done = subprocess.run(
            [sys.executable, "-m", "sphinx", *options], capture_output=True, encoding="utf-8"
        )
        page = tmp_path / "_build" / {"html": "index.html", "text": "index.txt"}[builder]
        return done, page.read_text(encoding="utf-8") if page.exists() else ""

    return run


def text_in(html):
    return unescape(re.sub("<[^>]*>", "", html))


def test_results_are_shown_and_follow_the_files_that_they_read(build, tmp_path):
    model = tmp_path / "g.dag"
    model.write_text("dag { a -> c <- b }")
    done, html = build(index=GOOD)
    assert (done.returncode, done.stderr) == (0, "")
    assert "dsep a, b\n#=> true\nparents qqq\n#=> error: `qqq` is not" in text_in(html)
    assert 'The parents are {a, b}, and a name is "<b>".' in text_in(html)
    assert '<span class="nf">dsep</span>' in html
    assert "stale" not in html and "<b>" not in html

    model.write_text("dag { a -> c -> b }")
    os.utime(model, (time.time() + 5,) * 2)
    assert "The parents are {a}," in text_in(build()[1])


def test_a_failure_is_a_warning_at_its_line_in_every_build(build):
    first, _ = build(index=BAD, other="Other\n=====\n\n:cm:`main`\n")
    for done in (first, build()[0]):
        assert done.returncode != 0
        assert re.findall(r"(\w+\.rst:\d+): WARNING: (\S+ \S+)", done.stderr) == [
            ("index.rst:7", "assertion failed:"),
            ("index.rst:8", "`qqq` is"),
            ("index.rst:11", "nothing is"),
            ("index.rst:12", "the role"),
            ("index.rst:14", "unexpected `$`;"),
            ("other.rst:4", "nothing is"),  # Each page has its own session.
        ]


def test_a_picture_stands_in_place_in_html_and_is_text_elsewhere(build):
    pytest.importorskip("pygraphviz")
    page = 'Notes\n=====\n\n.. cm::\n\n   "<i>" -> b\n   draw\n   size {b}\n'
    done, html = build(index=page)
    assert (done.returncode, done.stderr) == (0, "")
    before, picture, after = re.split(r'<div class="cm-picture">(<svg.*?</svg>)', html, flags=re.S)
    assert text_in(before).rstrip().endswith("draw")
    assert "&lt;i&gt;" in picture
    assert text_in(after).lstrip().startswith("size {b}\n#=> 1")
    text = build("text")[1]
    assert re.search(r"draw\n +#=> ", text) and "<svg" not in text
