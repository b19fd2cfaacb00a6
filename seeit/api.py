"""The Python entry point."""

import os
import sys
from collections.abc import Iterable

from seeit import pipeline
from seeit.assistants import DEFAULT, assistant_named, assistants_named
from seeit.model import Report, SeeitError
from seeit.presence.conversation import ChatChoice
from seeit.presence.what_if import WhatIf
from seeit.workspace.environment import Environment
from seeit.workspace.opening import open_workspace

StrPath = str | os.PathLike[str]


def explain(
    paths: StrPath | Iterable[StrPath],
    *,
    root: StrPath | None = None,
    assistant: str = DEFAULT,
    isolated: bool = False,
    hierarchical: bool | None = None,
    global_ignore: Iterable[str] = (),
    chat: str | None = None,
    chat_store: StrPath | None = None,
    prompt: str | None = None,
    mention: Iterable[StrPath] = (),
    read_turns_ago: int | None = None,
    summarized_turns_ago: int | None = None,
    new_chat: bool = False,
    mode: str | None = None,
    verbatim: bool = False,
    names_only: bool = False,
) -> Report:
    """Give what `seeit PATH...` gives. Each argument is the option of the same name.

    With `verbatim`, paths are taken as they are, as under `-z`. Raises `SeeitError` for bad input.
    """
    assistants = assistants_named(assistant)
    what_if = WhatIf(
        prompt=prompt,
        mentions=tuple(_strings(mention)),
        read_turns_ago=read_turns_ago,
        summarized_turns_ago=summarized_turns_ago,
        new_chat=new_chat,
        mode=mode and mode.lower(),
    )
    what_if.validate([known for each in assistants for known in each.modes])
    if chat == "":
        raise SeeitError("the chat's id is empty")
    workspace, labels = open_workspace(
        Environment.current(),
        None if root is None else os.fspath(root),
        _strings(paths),
        root_markers=assistant_named(DEFAULT).root_markers,
        verbatim=verbatim,
        isolated=isolated,
        names_only=names_only,
        hierarchical=hierarchical,
        global_ignores=_strings(global_ignore),
    )
    if sys.getfilesystemencoding() != "utf-8":
        workspace.add_notice(
            "names that are not ASCII may be misjudged in this locale: run Python with -X utf8"
        )
    store = None if chat_store is None else os.fspath(chat_store)
    return pipeline.run(workspace, assistants, labels, ChatChoice(chat, store), what_if)


def _strings(given: StrPath | Iterable[StrPath]) -> list[str]:
    return [os.fspath(given)] if isinstance(given, str | os.PathLike) else [os.fspath(each) for each in given]
