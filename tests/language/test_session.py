import pytest

import cmlang
from cmlang import Dag, Session, limits
from cmlang.errors import Unfinished
from cmlang.language import registry
from tests.support import error_of, value_of


def test_run_gives_the_values_of_the_expressions():
    assert Session().run("a -> b -> c; K = <a>; dsep a, c | b; size K") == [True, 1]


def test_a_failed_statement_changes_nothing():
    session = Session()
    session.run("dag G { a -> b }; K = <z>")
    for faulty in ("G = dag { a -> b -> a }", "K = nothing", "states a, a: x", "b -> c", "use 3"):
        with pytest.raises(cmlang.Error):
            session.run(faulty)
    assert session.run("variables; K; parameters") == [{"a", "b"}, {"z"}, 3]


def test_bare_arrows_before_a_cycle_stand():
    session = Session()
    with pytest.raises(cmlang.Error, match=r"<input>:4:1: .*cycle: a -> b -> c -> a"):
        session.run("a -> b\nstates a: x, y, z\nK = <k>; b -> c\nc -> a\nstates b: x; K = <>")
    assert session.run("main; parameters; K") == [Dag([("a", "b"), ("b", "c")]), 7, {"k"}]


def test_a_failed_assertion_lets_the_run_go_on():
    session = Session()
    with pytest.raises(cmlang.AssertionFailed):
        session.run("a -> b; assert dsep a, b; K = <c>")
    assert session.run("K") == [{"c"}]


def test_a_file_that_fails_takes_no_effect_and_names_its_caller(tmp_path):
    (tmp_path / "inner.cm").write_text("K = <b>\nnothing")
    (tmp_path / "outer.cm").write_text('K = <a>\nrun "inner.cm"')
    session = Session()
    with pytest.raises(cmlang.Error, match=r"(?s)inner\.cm:2:1: .*from .*outer\.cm:2:1"):
        cmlang.run(session, tmp_path / "outer.cm")
    assert session.run("K") == [{"a"}]


def test_a_file_that_runs_itself_is_refused(tmp_path):
    (tmp_path / "a.cm").write_text('run "b.cm"')
    (tmp_path / "b.cm").write_text('run "a.cm"')
    with pytest.raises(cmlang.Error, match="running already"):
        cmlang.run(Session(), tmp_path / "a.cm")


@pytest.mark.parametrize(
    "text", ["dag {", "x = (<a>,", "<a> |>", "{a,\n", "script { swap 2\n", "[a"]
)
def test_unfinished_input_is_told_from_wrong_input(text):
    assert isinstance(error_of(text), Unfinished)
    assert not isinstance(error_of(text + " ) ]"), Unfinished)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_and_a_bom_make_no_difference(line_end):
    text = "\ufeffP = <a>,  # first\n  <a,\n b>\n\ndag {\n a -> b\n}\nequiv P (\n use\n)\n"
    assert Session().run(text.replace("\n", line_end)) == [True]


@pytest.mark.parametrize("brackets", ["()", "{}", "[]"])
def test_deep_nesting_is_refused(brackets):
    assert "nested" in error_of(brackets[0] * 100_000 + brackets[1] * 100_000).message


def test_nesting_up_to_the_limit_takes_no_exponential_time():
    depth = limits.NESTING - 1
    assert value_of("a -> b;" + "ancestors a (" * depth + "b" + ")" * depth) == {"a", "b"}
    assert value_of("not " * 10_001 + "true") is False


def test_too_many_links_are_refused_before_they_are_made():
    left, right = (", ".join(f"{side}{k}" for k in range(3000)) for side in "lr")
    assert "9,000,000 links" in error_of(f"dag {{ {{{left}}} -> {{{right}}} }}").message


def test_each_command_is_a_function_of_the_package():
    for command in registry.all_commands():
        for name in (command.name, *command.aliases):
            assert getattr(cmlang, name) is command.function and name in dir(cmlang)


def test_type_checkers_see_each_public_name():
    from cmlang import api

    public = {name: value for name, value in vars(api).items() if name[0] != "_"}
    assert public == {name: getattr(cmlang, name) for name in dir(cmlang)}


def test_each_command_that_gives_a_verdict_has_a_reason():
    verdicts = [c for c in registry.all_commands() if c.function.__annotations__["return"] is bool]
    assert len(verdicts) > 5 and all(command.explain for command in verdicts)


@pytest.mark.parametrize(
    "call",
    [
        lambda g: cmlang.dsep(None, "a", "b"),
        lambda g: cmlang.dsep(g, 1, "b"),
        lambda g: cmlang.dsep(g, "a", [["b"]]),
        lambda g: cmlang.dsep(g, "ab", "b"),
        lambda g: cmlang.take("2", g.nodes),
        lambda g: cmlang.member(g, seed=1.5),
        lambda g: cmlang.why(print, g),
        lambda g: Dag(["ab"]),
        lambda g: Dag([("a", 1)]),
        lambda g: Dag([("a", "b"), ("b", "a")]),
        lambda g: Dag([("a", "b")], marks={"latent": "c"}),
        lambda g: cmlang.Structure([]),
        lambda g: cmlang.Structure(None),
        lambda g: cmlang.Structure({frozenset("a"), frozenset("b")}),
        lambda g: cmlang.Script(["box 2"]),
        lambda g: Dag(None),
    ],
)
def test_python_callers_get_the_same_kind_of_error(call):
    with pytest.raises(cmlang.Error):
        call(Dag([("a", "b")]))
