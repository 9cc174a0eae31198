"""The text of `help`, made from the table of commands."""

from itertools import groupby
from textwrap import indent

from cmlang.errors import Error, did_you_mean
from cmlang.language import registry
from cmlang.language.registry import Command
from cmlang.models.report import aligned

# For each keyword, what it does and an example.
KEYWORDS = {
    "dag": ("Declares a DAG.", "dag G { a -> b -> c; {a, d} -> e; e [outcome] }"),
    "graph": ("Declares a Markov network.", "graph H { a -- b -- c }"),
    "pdag": ("Declares a partly directed graph.", "pdag E { a -- b; b -> c; d -> c }"),
    "states": ("Names the states of variables.", "states A, B: no, yes"),
    "assert": ("Reports a test that is false, and goes on.", "a -> c <- b; assert dsep a, b"),
    "why": ("Gives a command's answer with its reason.", "a -> c <- b; why dsep a, b | c"),
}


def help_text(topic: str | None) -> str:
    if topic is None:
        return _overview(registry.all_commands())
    if not isinstance(topic, str):
        raise Error("`help` takes the name of a command")
    if command := registry.find(topic):
        return _about_command(command)
    if topic in KEYWORDS:
        return _about_keyword(topic)
    if commands := [c for c in registry.all_commands() if c.topic.lower() == topic.lower()]:
        return _overview(commands)
    hint = did_you_mean(topic, [*registry.all_names(), *KEYWORDS, *registry.TOPICS])
    raise Error(f"there is no help on `{topic}`", hint, culprit=topic)


def _overview(commands: list[Command]) -> str:
    sections = [
        f"{topic}\n{aligned([f'  {command.name}', command.summary] for command in group)}"
        for topic, group in groupby(commands, lambda command: command.topic)
    ]
    keywords = ", ".join(KEYWORDS)
    return "\n\n".join([*sections, f"`help NAME` describes a command, or one of: {keywords}."])


def _about_command(command: Command) -> str:
    notes = [f"Also named {' or '.join(command.aliases)}."] if command.aliases else []
    notes += [f"`why {command.name} …` gives the reason."] if command.explain else []
    return _entry(command.usage, "\n".join([command.description, *notes]), command.example)


def _about_keyword(keyword: str) -> str:
    description, example = KEYWORDS[keyword]
    if keyword == "why":
        explained = (command.name for command in registry.all_commands() if command.explain)
        description += f"\nIt explains {', '.join(explained)}."
    return _entry(keyword, description, example)


def _entry(title: str, description: str, example: str) -> str:
    return f"{title}\n\n{indent(description, '  ')}\n\nExample\n{indent(example, '  ')}"
