"""The prompt."""

import sys

from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, InMemoryHistory

from cmlang import __version__
from cmlang.errors import Error, Unfinished
from cmlang.files import user_folder
from cmlang.frontends.console import OK, Console
from cmlang.language.parser import parse
from cmlang.language.session import Session
from cmlang.source import Source


def interact(session: Session) -> int:
    folder = user_folder("XDG_STATE_HOME", ".local/state")
    history = FileHistory(folder / "history") if folder else InMemoryHistory()
    prompt: PromptSession[str] = PromptSession(history=history)
    console = Console()
    print(f"cmlang {__version__}. `help` lists the commands, and Ctrl-D leaves.", file=sys.stderr)
    while True:
        try:
            text = prompt.prompt("cm> ")
            while _is_unfinished(text):
                text += "\n" + prompt.prompt("... ")
            session.execute(Source(text), console)
        except Error as error:
            console.complain(error)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return OK


def _is_unfinished(text: str) -> bool:
    try:
        parse(Source(text))
    except Error as error:
        return isinstance(error, Unfinished)
    return False
