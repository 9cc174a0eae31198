"""The text of `help`, made from the table of commands."""

import re
from collections.abc import Iterable
from itertools import groupby
from textwrap import fill, indent

from cmlang.errors import Error, did_you_mean
from cmlang.language import registry
from cmlang.language.registry import Command

WIDTH = 80
_GLUE = "\N{NO-BREAK SPACE}"
_LEAST_COLUMN = 36  # A description with less room than this goes under its name.

# For each keyword, what it does and an example.
KEYWORDS = {
    "dag": ("Declares a DAG.", "dag G { a -> b -> c; {a, d} -> e; e [outcome] }"),
    "graph": ("Declares a Markov network.", "graph H { a -- b -- c }"),
    "pdag": ("Declares a partly directed graph.", "pdag E { a -- b; b -> c; d -> c }"),
    "states": ("Names the states of variables. Without it they are 0, 1.", "states A, B: no, yes"),
    "table": (
        "Gives a distribution, or after `|` a conditional one. The last variable varies fastest. "
        "A row may start with its states, as in `no: 0.9 0.1`.",
        "table A, B { 0.1 0.2; 0.3 0.4 }",
    ),
    "network": (
        "Declares a Bayesian network: a table for each variable, given its parents.",
        "network N {\n  table A { 0.7 0.3 }\n  table B | A { 0.9 0.1; 0.2 0.8 }\n}\nprob A | B = 1",
    ),
    "script": (
        "Declares steps for `apply`. Each works on the result of the one before.",
        "a -> b -> c\nscript T { reverse a -> b }\napply T",
    ),
    "assert": ("Reports a test that is false, and goes on.", "a -> c <- b; assert dsep a, b"),
    "why": ("Gives a command's answer with its reason.", "a -> c <- b; why dsep a, b | c"),
}


def help_text(topic: str | None, width: int = WIDTH) -> str:
    """Prose is wrapped to `width`. An example never is, so that it can be pasted."""
    if topic is None:
        return _overview(width)
    if not isinstance(topic, str):
        raise Error("`help` takes the name of a command")
    if command := registry.find(topic):
        return _about_command(command, width)
    if topic in KEYWORDS:
        return _about_keyword(topic, width)
    if commands := [c for c in registry.all_commands() if c.topic.lower() == topic.lower()]:
        return f"{commands[0].topic}\n{glossary(((c.name, c.summary) for c in commands), width)}"
    hint = did_you_mean(topic, subjects())
    raise Error(f"there is no help on `{topic}`", hint, culprit=topic)


def subjects() -> list[str]:
    """All that `help` can describe."""
    return [*registry.all_names(), *KEYWORDS, *registry.TOPICS]


def glossary(entries: Iterable[tuple[str, str]], width: int) -> str:
    """Terms, each with its description beside it, or under it where there is no room."""
    entries = list(entries)
    margin = max(len(term) for term, _ in entries) + 4
    if width - margin < _LEAST_COLUMN:
        return "\n".join(f"  {term}\n{wrapped(text, width, '    ')}" for term, text in entries)
    return "\n".join(
        f"  {term}".ljust(margin) + wrapped(text, width, " " * margin).lstrip()
        for term, text in entries
    )


def wrapped(text: str, width: int, margin: str = "") -> str:
    """Code in backquotes stays on one line, if it fits."""

    def glued(code: re.Match[str]) -> str:
        return re.sub(r"\s", _GLUE, code[0]) if len(margin + code[0]) + 2 <= width else code[0]

    return fill(
        re.sub("`[^`]*`", glued, text),
        width,
        initial_indent=margin,
        subsequent_indent=margin,
        break_long_words=False,
        break_on_hyphens=False,
    ).replace(_GLUE, " ")


def _overview(width: int) -> str:
    topics = [
        (topic, " ".join(command.name for command in commands))
        for topic, commands in groupby(registry.all_commands(), lambda command: command.topic)
    ]
    more = (
        "`help dsep` describes a command, with an example. "
        '`help Graphs` sums up a topic, and `help "dag"` a keyword.'
    )
    index = glossary([*topics, ("Keywords", " ".join(KEYWORDS))], width)
    return f"Commands\n{index}\n\n{wrapped(more, width)}"


def _about_command(command: Command, width: int) -> str:
    notes = [f"Also named {' or '.join(command.aliases)}."] if command.aliases else []
    notes += [f"`why {command.name} …` gives the reason."] if command.explain else []
    if (topic := command.name.capitalize()) in registry.TOPICS:
        notes.append(f"`help {topic}` sums up the topic of that name.")
    paragraphs = [*command.description.split("\n\n"), " ".join(notes)]
    return _entry(command.usage, paragraphs, command.example, width)


def _about_keyword(keyword: str, width: int) -> str:
    description, example = KEYWORDS[keyword]
    if keyword == "why":
        explained = (command.name for command in registry.all_commands() if command.explain)
        description += f" It explains {', '.join(explained)}."
    return _entry(keyword, [description], example, width)


def _entry(title: str, paragraphs: list[str], example: str, width: int) -> str:
    prose = [wrapped(paragraph, width, "  ") for paragraph in paragraphs if paragraph]
    return "\n\n".join([wrapped(title, width), *prose, f"Example\n{indent(example, '  ')}"])
