"""The stages in order: paths and a chat in, verdicts out."""

from collections import defaultdict
from collections.abc import Sequence

from seeit.advice import advice_for
from seeit.assistants import open_history
from seeit.assistants.base import Assistant
from seeit.chats.history import LATEST, NO_CHAT
from seeit.ignore.access import AccessResult
from seeit.ignore.unreadable import disputes_from_unreadable
from seeit.ignore.walk import is_findable
from seeit.model import Answer, ChatInfo, Report, SeeitError, verdict_of
from seeit.presence import presence_of
from seeit.presence.content_limits import content_reasons
from seeit.presence.conversation import Conversation
from seeit.presence.what_if import WhatIf
from seeit.workspace import limits
from seeit.workspace.secrets import looks_secret
from seeit.workspace.tree import Kind, is_outside, split
from seeit.workspace.workspace import Workspace


def open_conversation(
    workspace: Workspace,
    assistant: Assistant,
    chat: str | None,
    chat_store: str | None,
    what_if: WhatIf,
    asked: Sequence[str] = (),
    *,
    own_chats_only: bool = False,
) -> Conversation:
    resolver = assistant.resolver(workspace)
    if chat == NO_CHAT or not assistant.stores:
        return Conversation(resolver, assistant, None, None, what_if, asked)
    history = open_history(workspace, [assistant], chat_store)
    current = history.current(chat)
    if (
        current
        and chat_store
        and history.info(current).layout not in (*(store.layout for store in assistant.stores), "unreadable")
    ):
        if own_chats_only:
            return Conversation(resolver, assistant, None, None, what_if, asked)
        workspace.add_notice(
            f"that chat is not one of {assistant.title}'s, whose rules apply: see --assistant"
        )
    return Conversation(resolver, assistant, history, current, what_if, asked)


def run(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    paths: Sequence[str],
    chat: str | None,
    chat_store: str | None,
    what_if: WhatIf,
) -> Report:
    """One answer for each path and assistant, in that order."""
    if len(assistants) > 1 and chat not in (None, LATEST, NO_CHAT):
        raise SeeitError(
            "a chat's id belongs to one assistant, so --chat ID does not go with --assistant all"
        )
    is_brief = len(paths) > limits.DETAILED_PATHS
    if is_brief:
        folders = {path[: path.rfind("/") + 1] for path in paths}
        for folder in folders | {split(folder[:-1])[0] for folder in folders}:
            workspace.disk.preload(folder)
    columns: list[list[Answer]] = []
    chats: dict[str, ChatInfo] = {}
    notices = workspace.notices()
    for assistant in assistants:
        # Each has its own record of sources, since one's unreadable file casts no doubt on another.
        own = workspace.with_tree(workspace.tree)
        conversation = open_conversation(
            own, assistant, chat, chat_store, what_if, paths, own_chats_only=len(assistants) > 1
        )
        columns.append(_Pipeline(assistant, conversation, what_if.prompt, is_brief).answers(paths))
        chats |= {assistant.name: conversation.info} if conversation.info else {}
        notices += own.notices()
    answers = tuple(answer for row in zip(*columns, strict=True) for answer in row)
    return Report(
        workspace.root, next(iter(chats.values()), None), answers, tuple(dict.fromkeys(notices)), chats
    )


class _Pipeline:
    def __init__(
        self, assistant: Assistant, conversation: Conversation, prompt: str | None, is_brief: bool
    ) -> None:
        self._assistant = assistant
        self._conversation = conversation
        self._resolver = conversation.resolver
        self._workspace = conversation.resolver.workspace
        self._is_brief = is_brief
        self._prompt = None
        if prompt is not None:
            from seeit.search import PromptSearch

            self._prompt = PromptSearch(prompt, self._workspace, conversation.searchable)

    def answers(self, paths: Sequence[str]) -> list[Answer]:
        by_folder: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            folder, slash, name = path.rpartition("/")
            by_folder[folder + slash].append(name)
        answers: dict[str, Answer] = {}
        for folder, names in by_folder.items():
            kinds = self._workspace.disk.kinds(folder, names)
            for name, kind, access_result in zip(
                names, kinds, self._resolver.resolve_in(folder, names), strict=True
            ):
                path = folder + name
                is_folder = kind == "folder" or not name
                answers[path] = self._folder(path) if is_folder else self._file(path, kind, access_result)
        return self._finished([answers[path] for path in paths])

    def _file(self, path: str, kind: Kind | None, access_result: AccessResult) -> Answer:
        access, excluding, disputes, target = access_result
        presence, of_chat, chat_disputes, lines, total_lines, age = presence_of(
            path, access_result, self._conversation
        )
        verdict = verdict_of(access, presence)
        reasons = of_chat + excluding if verdict in ("present", "summarized") else excluding + of_chat
        secret = looks_secret(path) or (target is not None and looks_secret(target))
        search = None
        if self._prompt:
            search, reason = self._prompt.pull(path, access)
            reasons += (reason,)
        return Answer(
            path, self._assistant.name, kind is not None, verdict, access, presence, reasons,
            disputes + chat_disputes, (), secret, target, lines, total_lines, age, search,
        )  # fmt: skip

    def _folder(self, path: str) -> Answer:
        from seeit.ignore.tally import AccessTally, counts_of

        label = path and path.rstrip("/") + "/"
        kind = self._workspace.tree.kind(path.rstrip("/") or path)
        answer = self._file(label, kind, self._resolver.resolve(label))
        real = self._resolver.real_folder(label)
        # A folder outside the root may be the whole disk.
        counts = (
            counts_of(*AccessTally(self._resolver, real, is_findable).totals())
            if real is not None and not is_outside(real)
            else None
        )
        return answer._replace(path=label or "./", counts=counts)

    def _finished(self, answers: list[Answer]) -> list[Answer]:
        if unreadable := self._workspace.unreadable():
            answers = [
                answer._replace(
                    disputes=answer.disputes
                    + disputes_from_unreadable(answer.path, answer.access, unreadable, self._resolver)
                )
                for answer in answers
            ]
        return answers if self._is_brief else [self._detailed(answer) for answer in answers]

    def _detailed(self, answer: Answer) -> Answer:
        """Content limits and advice, which open the file and its neighbours."""
        if answer.access != "blocked" and not (answer.target or answer.path).endswith("/"):
            content = content_reasons(self._workspace.absolute(answer.path), self._assistant)
            answer = answer._replace(reasons=answer.reasons + content)
        advice = advice_for(answer, self._resolver, self._assistant, self._conversation.searchable)
        return answer._replace(advice=tuple(advice))
