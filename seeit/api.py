"""The Python entry point."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence

from seeit.assistants.base import Assistant
from seeit.assistants.in_use import chosen_assistants
from seeit.commands.explain import Question, answer_all
from seeit.commands.opening import opened
from seeit.core import limits
from seeit.core.errors import SeeitError
from seeit.core.model import Answer, Report
from seeit.core.typed_paths import line_in
from seeit.core.workspace import Workspace
from seeit.presence.conversation import ChatChoice
from seeit.presence.next_turn import WhatIf
from seeit.secrets.masking import redacted, without_keys

StrPath = str | os.PathLike[str]


def explain(
    paths: StrPath | Iterable[StrPath],
    *,
    root: StrPath | None = None,
    assistant: str | Iterable[str] = (),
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
    mention_chat: Iterable[str] = (),
    secrets_from: StrPath | Iterable[StrPath] = (),
    advice: bool = True,
) -> Report:
    """Give what `seeit PATH...` gives. Each argument is the option of the same name.

    `assistant` is one name or several. The default is every assistant that the project uses.
    Without `advice`, no edit is tried, which is quicker.
    With `verbatim`, paths are taken as they are, as under `-z`. Raises `SeeitError` for bad input.
    """
    what_if = WhatIf(
        prompt=prompt,
        mentions=tuple(_strings(mention)),
        read_turns_ago=read_turns_ago,
        summarized_turns_ago=summarized_turns_ago,
        new_chat=new_chat,
        mode=mode,
        mentioned_chats=tuple(_strings(mention_chat)),
    )
    if chat == "":
        raise SeeitError("the chat's id is empty")
    typed = _strings(paths)
    workspace, labels = opened(
        typed,
        root=None if root is None else os.fspath(root),
        any_root=True,
        verbatim=verbatim,
        isolated=isolated,
        names_only=names_only,
        hierarchical=hierarchical,
        global_ignore=_strings(global_ignore),
        secrets_from=_strings(secrets_from),
    )
    if sys.getfilesystemencoding() != "utf-8":
        workspace.add_notice(
            "names that are not ASCII may be misjudged in this locale: run Python with -X utf8"
        )
    store = None if chat_store is None else os.fspath(chat_store)
    assistants = chosen_assistants([workspace], _strings(assistant), store)
    what_if = what_if.checked_for(assistants)
    lines = {label: line for path, label in zip(typed, labels, strict=True) if (line := line_in(path, label))}
    if not verbatim and len(typed) <= limits.ADVISED_PATHS:
        pairs = zip(typed, labels, strict=True)
        labels = [found for path, label in pairs for found in _meant_by(path, label, workspace, assistants)]
    report = answer_all(
        workspace, assistants, labels, ChatChoice(chat, store), what_if, Question(lines, advice)
    )
    return report._replace(files=_without_keys(report.files), notices=redacted(report.notices))


def _meant_by(typed: str, label: str, workspace: Workspace, assistants: Sequence[Assistant]) -> list[str]:
    """A word that is no file may be the name of a skill or a rule."""
    if "/" in typed[1:] or not label or workspace.disk.kind(label):
        return [label]
    from seeit.commands.explain.by_name import files_named

    return files_named(typed, workspace, assistants) or [label]


def _without_keys(answers: tuple[Answer, ...]) -> tuple[Answer, ...]:
    """Masks the keys in some answers. Answers share most of their text, so each text is searched once."""
    parts = {part for answer in answers for part in answer.reasons + answer.disputes + answer.advice}
    texts = set(_strings_of(parts))
    return answers if all(without_keys(text) == text for text in texts) else redacted(answers)


def _strings_of(fields: Iterable[object]) -> Iterator[str]:
    for field in fields:
        if isinstance(field, str):
            yield field
        elif field and isinstance(field, tuple):
            yield from _strings_of(field)


def _strings(given: StrPath | Iterable[StrPath]) -> list[str]:
    return [os.fspath(given)] if isinstance(given, str | os.PathLike) else [os.fspath(path) for path in given]
