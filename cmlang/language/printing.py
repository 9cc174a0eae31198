"""A statement's result, as text and as JSON."""

from collections.abc import Mapping

from cmlang.language import registry
from cmlang.language.session import Result
from cmlang.language.syntax import NUMBER_LIKE
from cmlang.models.base import Model, Text, Value, kind_of
from cmlang.models.names import quoted
from cmlang.models.notation import in_order, show, show_whole


def text_of(value: object) -> str:
    """The source of a value that stands alone, where a name could pass for something else."""
    if type(value) is str and (NUMBER_LIKE.fullmatch(value) or registry.find(value)):
        return quoted(value)
    return show(value).removesuffix("\n") if isinstance(value, Text) else show(value)


def summary_of(value: object) -> str:
    """One short line about a value."""
    return value.summary() if isinstance(value, Model) else kind_of(value)


def json_line(result: Result) -> str:
    line = result.source.line_of(result.statement.start)
    return _json({"line": line, "text": text_of(result.value), "value": result.value})


def _json(value: object) -> str:
    """Written here, as the `json` module refuses a whole number of more than 4,300 digits."""
    match value:
        case str():
            return quoted(value)
        case None:
            return "null"
        case bool():
            return show(value)
        case int():
            return show_whole(value)
        case float():
            return repr(float(value))
        case Value():
            return _json(value.to_json())
        case Mapping():
            return f"{{{', '.join(f'{quoted(k)}: {_json(v)}' for k, v in value.items())}}}"
        case frozenset() | tuple() | list():
            items = in_order(value) if isinstance(value, frozenset) else value
            return f"[{', '.join(map(_json, items))}]"
    raise TypeError(f"{kind_of(value)} has no JSON form")
