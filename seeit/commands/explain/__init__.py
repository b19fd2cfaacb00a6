"""Paths and a chat in, answers out. `answers_for` is the whole design, step by step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.ways import Ways, open_ways
from seeit.commands.explain.advice import Adviser
from seeit.commands.explain.near_misses import candidates_for
from seeit.core import progress
from seeit.core.git_runner import wait_for_git_config
from seeit.core.model import Answer, ChatInfo, Loading, Reason, Report, Search, Secret, verdict_of
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResult
from seeit.ignore.reasons import as_shown
from seeit.ignore.tally import counts_below
from seeit.presence import PresenceResult, presence_of
from seeit.presence.content_limits import with_content_limits
from seeit.presence.conversation import ChatChoice, Conversation, choices_for, open_conversation, what_if_for
from seeit.presence.loading import load_of
from seeit.presence.next_turn import WhatIf

_PATHS_WORTH_LISTING = 200


Pulled = tuple[Search | None, tuple[Reason, ...]]


class Question(NamedTuple):
    """What is asked besides the verdicts."""

    # The line that was typed after a path.
    lines: Mapping[str, int]
    wants_advice: bool


def answers_for(paths: Sequence[str], conversation: Conversation, question: Question) -> Iterator[Answer]:
    resolver, secrets = conversation.resolver, conversation.resolver.secrets
    search_for, adviser = _searcher(conversation), Adviser(conversation, question.wants_advice)
    # 1. Access: .gitignore, the assistant's own ignore files and lists, and those of the folders above.
    # From that follow the ways by which the file can reach the model.
    resolved = resolver.resolve_all(paths)
    # The files are searched in one batch, and `secrets.of` then finds the results.
    secrets.keys_among([access.target or path for path, _, access in resolved])
    accesses = {path: with_content_limits(path, access, conversation) for path, _, access in resolved}
    known = {path: secrets.of(path, access.target) for path, access in accesses.items()}
    guarded = {path for path, access in accesses.items() if known[path] or access.access == "blocked"}
    ways = open_ways(resolver, accesses, guarded)
    for path, exists, _ in progress.reporting("Answering", resolved):
        access, secret = accesses[path], known[path]
        # 2. Presence: is it mentioned or sent unasked? Was it read, and has it been summarized since?
        presence = presence_of(path, access, conversation, question.lines.get(path))
        # 3. Search: does the prompt give the agent a reason to look for it?
        search = search_for(path, access)
        # 4. Verdict: one word from access and presence, with the deciding reason first.
        answer = _verdict(path, exists, secret, access, presence, search, ways[path], conversation)
        # 5. Advice: what to do. An edit is tried on the tree before it is shown.
        yield adviser.advised(answer, secret)


def _searcher(conversation: Conversation) -> Callable[[str, AccessResult], Pulled]:
    if conversation.what_if.prompt is None:
        return lambda path, access: (None, ())
    from seeit.commands.explain.search import PromptSearch

    return PromptSearch(conversation.what_if.prompt, conversation.resolver).pull


def _verdict(
    path: str,
    exists: bool,
    secret: Secret | None,
    access: AccessResult,
    presence: PresenceResult,
    pulled: Pulled,
    ways: Ways,
    conversation: Conversation,
) -> Answer:
    resolver, (search, search_reasons) = conversation.resolver, pulled
    verdict = verdict_of(access.access, presence.presence, presence.is_meant)
    first, second = (presence, access) if verdict in ("present", "summarized") else (access, presence)
    candidates = None if exists else candidates_for(path, resolver)
    return Answer(
        path=path or "./",
        assistant=conversation.assistant.name,
        exists=exists,
        verdict=verdict,
        access=access.access,
        presence=presence.presence,
        reasons=first.reasons + second.reasons + search_reasons,
        disputes=access.disputes + presence.disputes,
        secret=secret is not None,
        secret_by=secret.by if secret else None,
        channels=access.channels,
        open_ways=ways,
        target=access.target,
        lines=presence.lines,
        total_lines=presence.total_lines,
        age=presence.age,
        search=search,
        counts=counts_below(path, resolver) if path.endswith("/") or not path else None,
        brings=() if verdict == "blocked" or candidates else conversation.brought_by(path),
        candidates=candidates,
        loading=_loading(path, presence, conversation) if exists else None,
    )


def _loading(path: str, presence: PresenceResult, conversation: Conversation) -> Loading | None:
    load = load_of(path, conversation.resolver)
    if load and not (load.is_loaded or load.is_sent_in_vain) and presence.presence == "injected":
        # What an assistant recorded as sent outranks our model of what it would send.
        cause = f"the chat records it as sent, although {load.loading.cause}"
        return load.loading._replace(state="always", cause=cause, evidence="observed")
    return load.loading if load else None


class _Column(NamedTuple):
    """One assistant's part of a report."""

    assistant: str
    answers: list[Answer]
    chat: ChatInfo | None
    notices: list[str]


def answer_all(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    paths: Sequence[str],
    choice: ChatChoice,
    what_if: WhatIf,
    question: Question,
) -> Report:
    """One answer for each path and assistant, in that order."""
    choices = choices_for(workspace, assistants, choice)

    def column_for(asked: tuple[Assistant, ChatChoice]) -> _Column:
        assistant, own_choice = asked
        # Each has its own record of sources, since one's unreadable file casts no doubt on another.
        own = workspace.fresh()
        conversation = open_conversation(
            own, assistant, own_choice, what_if_for(assistant, assistants, what_if), paths
        )
        answers = (_folder_by_folder if own.folders else answers_for)(paths, conversation, question)
        return _Column(assistant.name, list(answers), conversation.info, own.notices())

    notices = workspace.notices()
    if len(paths) > _PATHS_WORTH_LISTING:
        workspace.disk.preload_around(paths)
        # Git's answers come through a pipe, which processes cannot share.
        wait_for_git_config(workspace)
        columns = map_on_all_cores(column_for, choices, least_for_a_core=1)
    else:
        columns = list(map(column_for, choices))
    chats = {column.assistant: column.chat for column in columns if column.chat}
    notices += (notice for column in columns for notice in column.notices)
    return Report(
        root=workspace.root,
        chat=next(iter(chats.values()), None),
        files=tuple(chain.from_iterable(zip(*(column.answers for column in columns), strict=True))),
        notices=tuple(dict.fromkeys(notices)),
        chats=chats,
        judged_by="names" if workspace.names_only else "contents",
    )


def _folder_by_folder(paths: Sequence[str], conversation: Conversation, question: Question) -> list[Answer]:
    """In a multi-root window, each path is answered with its own folder as the root, and the same chat."""
    whole, answers = conversation.workspace, dict[str, Answer]()
    by_root = grouped((whole.folder_holding(path), path) for path in dict.fromkeys(paths))
    for root, labels in by_root.items():
        if root not in whole.folders:
            whole.add_notice(f"these paths are in none of the workspace's folders: {listed(labels)}")
        own = whole.at(root)
        asked = [own.relabelled(path, whole) for path in labels]
        lines = {own.relabelled(path, whole): line for path, line in question.lines.items()}
        other = conversation if root == whole.root else conversation.moved_to(own, asked)
        found = answers_for(asked, other, question._replace(lines=lines))
        answers.update(zip(labels, (_as_shown(answer, own) for answer in found), strict=True))
    return [answers[path] for path in paths]


def _as_shown(answer: Answer, own: Workspace) -> Answer:
    search, candidates = answer.search, answer.candidates
    return answer._replace(
        path=own.shown(answer.path),
        target=answer.target and own.shown(answer.target),
        reasons=as_shown(answer.reasons, own),
        search=search and search._replace(namesakes=tuple(map(own.shown, search.namesakes))),
        brings=answer.brings and tuple(map(own.shown, answer.brings)),
        candidates=candidates
        and tuple(candidate._replace(path=own.shown(candidate.path)) for candidate in candidates),
    )
