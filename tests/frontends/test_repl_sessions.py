"""Undo, `_` and saved sessions, without a terminal."""

import random
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import pytest

import cmlang
from cmlang.frontends.editor import is_unfinished
from cmlang.frontends.interrupts import guarded, interruptibly
from cmlang.frontends.replay import LACKING, save_script
from cmlang.frontends.transcript import Transcript
from cmlang.language.session import Declared, Result
from cmlang.source import Source


class Prompt:
    def __init__(self, session=None, opening=None):
        self.session = session or cmlang.Session(undoable=True)
        self.transcript = Transcript(self.session, opening)
        self.outcomes = []

    def type(self, *inputs):
        for text in inputs:
            with suppress(cmlang.Error):
                if text == ":undo":
                    self.transcript.undo()
                else:
                    self.transcript.run(Source(text), self.outcomes.append)
        return self

    def save(self, file="session.cm"):
        save_script(Path(file), self.transcript.steps, self.transcript.is_whole)
        return Path(file).read_text(encoding="utf-8")

    def check_replay(self, file="session.cm"):
        """The script gives the results that stand, and ends with the same names and model."""
        self.save(file)
        fresh, outcomes = cmlang.Session(), []
        fresh.run_file(Path(file), outcomes.append)
        results = [outcome.value for outcome in outcomes if not isinstance(outcome, Declared)]
        assert results == [step.result.value for step in self.transcript.steps if step.result]
        assert state_of(fresh) == state_of(self.session)


def state_of(session):
    model = session.scope.current.model
    bindings = {name: value for name, value in session.scope.bindings.items() if name[0] != "_"}
    return bindings, session.scope.states, cmlang.Dag([]) if model is None else model


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_last_result_is_bound_at_once_and_changes_no_model():
    prompt = Prompt().type("a -> b; moral; H = _; use main; skeleton; parents b; size _")
    assert prompt.session.scope.bindings["H"] == cmlang.Graph([("a", "b")])
    assert prompt.session.scope.bindings["_"] == 1
    assert prompt.session.scope.current.name == "main"


def test_undo_takes_back_one_statement_at_a_time():
    prompt = Prompt().type("a -> b; b -> c", "variables", "nonsense", "K = {a}")
    scope = prompt.session.scope
    assert [prompt.transcript.undo() for _ in range(3)] == ["K = {a}", "variables", "b -> c"]
    assert scope.bindings == {"main": cmlang.Dag([("a", "b")])}
    prompt.transcript.undo()
    assert scope.current.model is None
    with pytest.raises(cmlang.Error, match="nothing to undo"):
        prompt.transcript.undo()


def test_many_arrows_get_one_answer_and_those_before_a_fault_stand():
    prompt = Prompt().type("a -> b\nb -> c\nc -> a\nc -> d")
    assert prompt.outcomes == [Declared("main", cmlang.Dag([("a", "b"), ("b", "c")]))]
    prompt.check_replay()


def test_a_plain_session_is_saved_as_it_was_typed():
    prompt = Prompt().type("dag G {\n  a -> b\n}", "oops", "assert dsep a, b", "parents b")
    assert prompt.save() == "# A cmlang session.\ndag G {\n  a -> b\n}\nparents b\n"


def test_a_statement_stands_though_an_assertion_in_its_script_fails():
    prompt = Prompt().type("a -> b; script T { reverse a -> b; assert dsep a, b }; G = apply T")
    assert prompt.session.scope.bindings["G"] == cmlang.Dag([("b", "a")])


def test_random_sessions_replay():
    inputs = [
        *["a -> b", "b -> c; c -> a", "c -> d; d -> e", "dag G { a -> c }", "dag { b -> c }"],
        *["<a>, <a, b>", "todag (<a>, <a, b>)", "moral", "variables", "_", "size _", "X = _"],
        *["variables _", "use _", "use G", "use X", "_ = {a}", "G = {b}", "states a: no, yes"],
        *["assert _ == {a}", "<_>", "_1 = _", "order; item 1 _", "(", ":undo", ":undo"],
    ]
    rng = random.Random(0)
    for _ in range(400):
        Prompt().type(*rng.choices(inputs, k=12)).check_replay()


def test_a_listing_that_was_cut_short_replays():
    text = Prompt().type("dags {a, b, c, d, e}", "size _", "dags {a, b, c, d, e}").save()
    first, size, second = cmlang.Session().run(text)
    assert (len(first), size, len(second)) == (100, 29281, 100)


@pytest.mark.parametrize("file", ["session.cm", "out/session.cm", "link/session.cm"])
def test_relative_paths_still_lead_to_their_files(file):
    Path("out/deep").mkdir(parents=True)
    Path("link").symlink_to("out/deep")
    Path("g.dag").write_text("dag { a -> b }")
    Path("lib.cm").write_text('L = load "g.dag"')
    prompt = Prompt().type('load "g.dag"', "load g.dag", 'run "lib.cm"', 'f = "g.dag"; G = load f')
    prompt.type('equiv G (load (item 1 ["g.dag"]))', 'save "copy.dag" G')
    Path("copy.dag").unlink()
    prompt.check_replay(file)
    assert len(prompt.transcript.steps) == 7
    assert Path("copy.dag").exists()


def test_a_picture_is_drawn_where_it_was():
    Path("out").mkdir()
    prompt = Prompt().type(
        "P = <a>, <a, b>", "draw P", "draw reduce", 'draw "p.svg"', 'draw "q.svg" P'
    )
    assert prompt.save("out/s.cm").endswith('draw reduce\ndraw "../p.svg"\ndraw "../q.svg" P\n')


def test_what_ran_before_the_prompt_is_saved_and_cannot_be_undone():
    Path("out").mkdir()
    Path("g.dag").write_text("dag { a -> b }")
    Path("lib.cm").write_text("K = {a}")
    session = cmlang.Session(undoable=True)
    session.run('load "g.dag"; run "lib.cm"; J = {b}')
    prompt = Prompt(session, [Path("g.dag"), Path("lib.cm"), "J = {b}"])
    prompt.type(":undo", "dsep K, J").check_replay("out/session.cm")
    assert LACKING in Prompt(session).save()


def test_saving_never_replaces_a_script_that_is_needed_or_written_by_hand():
    Path("mine.cm").write_text("a -> b")
    with pytest.raises(cmlang.Error, match="no saved session"):
        Prompt().save("mine.cm")
    Prompt().type("a -> b").save()
    second = Prompt().type("c -> d").save()
    with pytest.raises(cmlang.Error, match="this session uses"):
        Prompt().type('run "./session.cm"').save()
    assert Path("mine.cm").read_text() == "a -> b"
    assert Path("session.cm").read_text() == second


# Python drops an interrupt that lands in the closing of a generator, and reports it.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_at_any_moment_leaves_the_session_whole():
    text = "b -> c; c -> d; moral; H = _; states a: no, yes"
    Prompt().type("a -> b", text)  # Modules are imported once.
    moment, was_stopped = 0, True
    while was_stopped:
        prompt, moment = Prompt().type("a -> b"), moment + 23
        calls = iter(range(moment, -1, -1))

        def interrupt(*_, calls=calls):
            if next(calls, None) == 0:
                raise KeyboardInterrupt

        sys.setprofile(interrupt)
        try:
            interruptibly(lambda prompt=prompt: prompt.type(text))
        except KeyboardInterrupt:
            prompt.transcript.restore()
        finally:
            sys.setprofile(None)
        was_stopped = next(calls, None) is None
        prompt.type("variables").check_replay()
        assert isinstance(prompt.outcomes[-1], Result)
    assert moment > 500


def test_ctrl_c_waits_for_an_import_to_end(monkeypatch, tmp_path):
    Path("slow_library.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\nok = 1")
    monkeypatch.syspath_prepend(tmp_path)

    def query():
        import_module("slow_library")
        for _ in range(6000):
            time.sleep(0.01)

    with guarded(), pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)  # Nothing is running, so this one stops nothing.
        interruptibly(query)
    assert sys.modules.pop("slow_library").ok


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, True) for text in ["dag {", "P = K,", "p |>", "size (", "dag {\n a b ?"]),
        *((text, False) for text in ["", "a ->", "{a, b)", 'dag {\n"{" # {\n}', ":save x"]),
    ],
)
def test_what_is_unfinished(text, expected):
    assert is_unfinished(text) == expected
