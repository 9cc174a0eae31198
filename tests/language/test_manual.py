import re

import pytest

import cmlang
from cmlang.language import manual, registry
from tests.support import error_of, value_of


def prose_of(topic, width):
    return manual.help_text(topic, width).partition("\nExample\n")[0]


def test_the_overview_lists_each_command_under_its_topic():
    rows = re.split(r"\n  (?=\S)", value_of("help").partition("\n\n")[0])[1:]
    listed = {row.split()[0]: row.split()[1:] for row in rows}
    assert listed.pop("Keywords") == list(manual.KEYWORDS)
    assert sum(map(len, listed.values())) == len(registry.all_commands())
    for command in registry.all_commands():
        assert command.name in listed[command.topic]


def test_a_command_is_shown_with_its_usage_reason_and_example():
    text, command = value_of("help dsep"), registry.find("dsep")
    assert text.startswith(command.usage)
    assert "`why dsep …` gives the reason." in text
    assert text.endswith(f"Example\n  {command.example}")


def test_an_alias_leads_to_its_command():
    assert value_of("help vstructures") == value_of("help immoralities")


def test_a_topic_sums_up_its_commands():
    assert re.search(r"\n  parents +The variables with an arrow into V", value_of("help Graphs"))
    assert value_of("help independence") == value_of("help Independence")


def test_a_command_named_like_a_topic_points_to_the_topic():
    assert "`help Graphs`" in value_of("help graphs")


@pytest.mark.parametrize("keyword", manual.KEYWORDS)
def test_the_example_of_a_keyword_runs_as_it_is_shown(keyword):
    example = value_of(f'help "{keyword}"').partition("\nExample\n")[2]
    assert keyword in example
    cmlang.Session().run(example)


@pytest.mark.parametrize("width", [30, 50, 80])
def test_prose_fits_the_width_and_loses_no_word(width):
    for topic in [None, *manual.subjects()]:
        prose = prose_of(topic, width)
        too_long = [line for line in prose.split("\n") if len(line) > width and " " in line.strip()]
        assert not too_long
        assert prose.split() == prose_of(topic, 10_000).split()


def test_code_is_not_broken_across_lines():
    assert manual.wrapped("first try `help dsep` here", 16) == "first try\n`help dsep` here"


def test_an_unknown_topic_gets_a_hint():
    assert error_of("help dsepp").hint == "did you mean `dsep`?"
    with pytest.raises(cmlang.Error, match="takes the name of a command"):
        cmlang.help(3)
