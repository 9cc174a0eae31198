"""The REPL on a real pseudo-terminal. Each step waits for what the screen must come to show."""

import os
import shlex
import sys
import time
from contextlib import suppress

import pytest

pexpect = pytest.importorskip("pexpect")
pyte = pytest.importorskip("pyte")

PATIENCE = 120  # Seconds. Only a failing test waits this long.
CTRL_C, CTRL_D, UP, RIGHT = "\x03", "\x04", "\x1b[A", "\x1b[C"
ENDLESS = f"item 1000000 (independencies (dag {{ {'; '.join(f'v{n}' for n in range(40))} }}))"
CMLANG = f"{shlex.quote(sys.executable)} -m cmlang"


class Terminal:
    def __init__(self, command, folder, env, columns):
        self.screen, self.received = pyte.Screen(columns, 60), ""
        self._stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            "/bin/sh", ["-c", command], cwd=folder, env=env, dimensions=(60, columns),
            encoding="utf-8",
        )  # fmt: skip
        self.child.delaybeforesend = None
        self.send = self.child.send
        if env["TERM"] != "dumb":
            self.screen.write_process_input = self.send  # It says where its cursor is.

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.lines).rstrip()
            with suppress(pexpect.TIMEOUT, pexpect.EOF):
                text = self.child.read_nonblocking(65536, 0.1)
                self.received += text
                self._stream.feed(text)

    def shows(self, text):
        self.wait(lambda: any(text in line for line in self.lines))

    def is_at(self, text):
        """Wait until this is all that stands before the cursor."""
        cursor = self.screen.cursor
        self.wait(lambda: self.screen.display[cursor.y][: cursor.x] == text)

    def enter(self, text, prompt):
        """Type a line, wait for the next prompt, and give the lines in between."""
        row = self.screen.cursor.y
        self.send(f"{text}\r")
        cursor = self.screen.cursor
        self.wait(lambda: cursor.y > row and self.screen.display[cursor.y][: cursor.x] == prompt)
        return self.lines[row + 1 : cursor.y]

    def status(self):
        self.wait(lambda: not self.child.isalive())
        assert "Traceback" not in self.received
        return self.child.exitstatus


@pytest.fixture
def start(tmp_path):
    terminals = []

    def start(command=f"exec {CMLANG}", prompt="cm> ", columns=100, **variables):
        unwanted = ("NO_COLOR", "COLUMNS", "LINES", "PROMPT_TOOLKIT")
        env = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        env |= {"TERM": "xterm", "XDG_STATE_HOME": str(tmp_path / "state"), **variables}
        terminals.append(Terminal(command, tmp_path, env, columns))
        terminals[-1].is_at(prompt)
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.child.close(force=True)


def colours(terminal):
    cells = (cell for row in terminal.screen.buffer.values() for cell in row.values())
    return {colour for cell in cells for colour in (cell.fg, cell.bg)} - {"default"}


def test_a_first_session(start, cli):
    terminal = start()
    enter = terminal.enter
    assert enter("a -> c <- b", "main> ") == ["main: a DAG of 3 variables and 2 arrows"]
    assert colours(terminal)
    assert enter("parents c", "main> ") == ["{a, b}"]
    assert enter("K = _", "main> ") == ["K: a set, {a, b}"]
    assert enter("states a, b: no, yes", "main> ") == ["2 states for 2 variables"]
    assert "is not a variable" in enter("parents d", "main> ")[0]
    enter("dag G {", "  ... ")
    enter("x -> y", "  ... ")
    assert enter("}", "G> ") == ["G: a DAG of 2 variables and 1 arrow"]
    assert "  G     a DAG of 2 variables and 1 arrow (current)" in enter(":names", "G> ")
    assert enter(":undo", "main> ") == ["undid dag G { x -> y }"]
    assert enter("dsep a, b", "main> ") == ["true"]
    assert "Declares a DAG." in enter("help dag", "main> ")[2]
    assert "did you mean `:undo`" in enter(":udno", "main> ")[1]
    assert enter(":save first  # for later", "main> ") == ["saved 5 statements in first.cm"]
    terminal.send(CTRL_D)
    assert terminal.status() == 0
    replay = cli("first.cm")
    assert (replay.stdout, replay.returncode) == ("{a, b}\ntrue\n", 0)


def test_completion_and_the_toolbar(start):
    terminal = start()
    terminal.enter('dag G { Smoker -> "Lung cancer" }', "G> ")
    terminal.shows(" G: a DAG of 2 variables")
    terminal.send("pare\t")
    terminal.is_at("G> parents")
    terminal.shows("parents V [in MODEL]")
    terminal.send(" \t")
    terminal.shows("Smoker         variable")
    terminal.send("\t")
    terminal.is_at('G> parents "Lung cancer"')
    terminal.send("\r")  # This one takes the choice, and the next runs the line.
    assert terminal.enter("", "G> ") == ["{Smoker}"]


@pytest.mark.parametrize("marks", [("\x1b[200~", "\x1b[201~\r"), ("", "")])
def test_a_pasted_script(start, marks):
    terminal = start()
    script = "# Two columns\rP = <a>,\r\t<a,\tb>\r\rdag G {\r\ta -> b\r\r}\r:names\requiv\tP G\r"
    terminal.send(script.join(marks))
    terminal.wait(lambda: "true" in terminal.lines)
    assert "error" not in terminal.received


def test_history_is_kept_and_suggested(start):
    first = start()
    first.enter("size {one, two}", "cm> ")
    first.send("quit\r")
    assert first.status() == 0
    second = start()
    second.enter("1", "cm> ")  # The history loads in the background, so wait for one prompt.
    second.send("size {")
    second.shows("cm> size {one, two}")
    assert second.enter(RIGHT, "cm> ") == ["2"]
    second.send("exit\r")
    assert second.status() == 0


@pytest.mark.parametrize("term", ["xterm", "dumb"])
def test_ctrl_c_stops_a_query_or_drops_an_input_and_keeps_the_session(start, term):
    terminal = start(TERM=term, columns=320)
    terminal.enter("dag G { a -> b }", "G> ")
    terminal.send(f"size {{a}}; {ENDLESS}; K = {{a}}\r")
    terminal.wait(lambda: "1" in terminal.lines)
    terminal.send(CTRL_C)
    terminal.shows("interrupted")
    terminal.is_at("G> ")
    terminal.enter("dag H {", "... ")
    terminal.send(CTRL_C)
    terminal.is_at("G> ")
    assert terminal.enter(":names", "G> ") == [
        "  G  a DAG of 2 variables and 1 arrow (current)",
        "  _  a number, 1",
    ]


def test_a_long_listing_stops_and_says_so(start):
    terminal = start()
    terminal.send("dags {a, b, c, d, e}\r")
    terminal.shows("# The first 100.")


def test_a_model_file_opens_the_prompt(start, tmp_path):
    (tmp_path / "g.dag").write_text("dag { a -> b }")
    terminal = start(f"exec {CMLANG} g.dag", "(DAG)> ")
    assert terminal.enter("parents b", "(DAG)> ") == ["{a}"]


def test_no_color_and_a_narrow_terminal(start):
    terminal = start(columns=32, NO_COLOR="1")
    terminal.enter('dag G { "a" -> b }', "G> ")
    terminal.enter("oops", "G> ")
    assert "  Whether the given set blocks" in terminal.enter("help dsep", "G> ")
    assert not colours(terminal)


def test_a_dumb_terminal_gets_no_escape_sequence(start):
    terminal = start(TERM="dumb")
    terminal.enter("P = <a>,", "... ")
    terminal.enter("<a, b>", "P> ")
    terminal.enter("oops", "P> ")
    assert terminal.enter("dsep a, b", "P> ") == ["false"]
    assert "  :undo       Take back the last statement." in terminal.enter("help", "P> ")
    terminal.send(CTRL_D)
    assert terminal.status() == 0
    assert "\x1b" not in terminal.received


def test_results_alone_go_to_a_pipe_and_its_closing_ends_the_repl(start, tmp_path):
    reader = "(head -n 1 > out; exec <&-; echo > closed)"
    terminal = start(f"({CMLANG}; echo $? > status) | {reader}")
    terminal.enter("a -> b; parents b", "main> ")
    terminal.wait((tmp_path / "closed").exists)
    terminal.send("parents a\r")
    terminal.status()
    assert (tmp_path / "out").read_text() == "{a}\n"
    assert (tmp_path / "status").read_text() == "141\n"


@pytest.mark.parametrize("obstacle", ["home", "history"])
def test_a_home_folder_that_cannot_be_written(start, tmp_path, obstacle):
    """Root can write whatever the mode, so a file of the wrong kind stands in the way."""
    home = tmp_path / "home"
    if obstacle == "home":
        home.touch()
    else:
        (home / ".local/state/cmlang/history").mkdir(parents=True)
    terminal = start(HOME=str(home), XDG_STATE_HOME="", XDG_CACHE_HOME="")
    assert terminal.enter("size {a}", "cm> ") == ["1"]
    terminal.send(UP)
    terminal.is_at("cm> size {a}")
