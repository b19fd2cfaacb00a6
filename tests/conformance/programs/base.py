"""How one program is driven. To add one, fill in a Program and list it in this folder's __init__.py."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tests.conformance.isolation import PORT

URL = f"http://127.0.0.1:{PORT}"
KEY = "made-up-key"


class Program(NamedTuple):
    # seeit's name for it.
    name: str
    package: str
    version: str
    # (prompt, flags, whether to resume the last chat) -> the command for one turn
    command: Callable
    variables: Mapping[str, str]
    # (URL path, request, calls) -> a response, or a list of events to stream
    reply: Callable
    # request -> the text that the user's side wrote, without tool results
    prompts: Callable
    # request -> (call id, result) for each tool result in it
    results: Callable
    # command -> the call that runs it
    shell: Callable
    # way -> (absolute path -> the call that asks for that file)
    reads: Mapping[str, Callable]
    # A regex for the ways in which it turns a read down.
    refusal: str
    # way -> the call that searches the start folder
    searches: Mapping[str, object]
    # Globs for its chats, below the home folder.
    chat_files: tuple[str, ...]
    # case -> the files that it needs in order to run at all
    own_files: Callable = lambda _case: {}
    # command -> the call that asks to run it outside the sandbox
    retry: Callable | None = None
