"""Paths and a chat in, answers out. `answers_for` is the whole design, step by step."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.commands.explain.advice import advice_for, needs_a_trial
from seeit.commands.explain.near_misses import candidates_for
from seeit.core import limits
from seeit.core.model import Answer, ChatInfo, Report, verdict_of
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.ignore.reasons import as_shown
from seeit.ignore.tally import counts_below
from seeit.presence import at_line, presence_of
from seeit.presence.content_limits import has_line, with_content_limits
from seeit.presence.conversation import ChatChoice, Conversation, choices_for, open_conversation, what_if_for
from seeit.presence.next_turn import WhatIf
from seeit.secrets import secrets_of

_PATHS_WORTH_LISTING = 200
_NO_MORE_ADVICE = (
    f"only the first {limits.ADVISED_PATHS} excluded, secret or missing paths get advice; "
    "ask about the others separately"
)


class Question(NamedTuple):
    """What is asked besides the verdicts."""

    # The line that was typed after a path.
    lines: Mapping[str, int]
    wants_advice: bool


def answers_for(paths: Sequence[str], conversation: Conversation, question: Question) -> Iterator[Answer]:
    assistant, resolver, lines = conversation.assistant, conversation.resolver, question.lines
    searcher = None
    if conversation.what_if.prompt is not None:
        from seeit.commands.explain.search import PromptSearch

        searcher = PromptSearch(conversation.what_if.prompt, resolver, conversation.searchable)
    resolved = resolver.resolve_all(paths)
    secrets_of(resolver.workspace).keys_among([access.target or path for path, _, access in resolved])
    trials = count()

    # 1. Access: .gitignore, the assistant's own ignore files and lists, and those of the folders above.
    for path, exists, by_patterns in resolved:
        access = with_content_limits(path, by_patterns, conversation)

        # 2. Presence: is it mentioned or sent unasked? Was it read, and has it been summarized since?
        presence = presence_of(path, access, conversation)
        if path in lines and has_line(path, lines[path], access, conversation):
            presence = at_line(lines[path], presence)

        # 3. Search: does the prompt give the agent a reason to look for it?
        search, search_reasons = searcher.pull(path, access) if searcher else (None, ())

        # 4. Verdict: one word from access and presence, with the deciding reason first.
        verdict = verdict_of(access.access, presence.presence, presence.is_meant)
        if verdict in ("present", "summarized"):
            reasons = presence.reasons + access.reasons + search_reasons
        else:
            reasons = access.reasons + presence.reasons + search_reasons
        secret = secrets_of(resolver.workspace).of(path, access.target)
        answer = Answer(
            path=path,
            assistant=assistant.name,
            exists=exists,
            verdict=verdict,
            access=access.access,
            presence=presence.presence,
            reasons=reasons,
            disputes=access.disputes + presence.disputes,
            secret=secret is not None,
            secret_by=secret.by if secret else None,
            channels=access.channels,
            target=access.target,
            lines=presence.lines,
            total_lines=presence.total_lines,
            age=presence.age,
            search=search,
            counts=counts_below(path, resolver) if path.endswith("/") or not path else None,
        )

        # 5. Advice: what to do. An edit is tried on the tree before it is shown.
        candidates = None if exists else candidates_for(path, resolver, conversation.searchable)
        brings = () if verdict == "blocked" or candidates else conversation.brought_by(path)
        answer = answer._replace(brings=brings, candidates=candidates)
        if question.wants_advice and needs_a_trial(answer) and next(trials) >= limits.ADVISED_PATHS:
            resolver.workspace.add_notice(_NO_MORE_ADVICE)
        elif question.wants_advice:
            answer = answer._replace(advice=tuple(advice_for(answer, secret, conversation)))
        yield answer if path else answer._replace(path="./")


def answer_all(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    paths: Sequence[str],
    choice: ChatChoice,
    what_if: WhatIf,
    question: Question,
) -> Report:
    """One answer for each path and assistant, in that order."""
    if len(paths) > _PATHS_WORTH_LISTING:
        workspace.disk.preload_around(paths)
    columns: list[list[Answer]] = []
    chats: dict[str, ChatInfo] = {}
    notices = workspace.notices()
    for assistant, own_choice in choices_for(workspace, assistants, choice):
        # Each has its own record of sources, since one's unreadable file casts no doubt on another.
        own = workspace.with_tree(workspace.tree)
        own_what_if = what_if_for(assistant, assistants, what_if)
        conversation = open_conversation(own, assistant, own_choice, own_what_if, paths)
        if own.folders:
            columns.append(_folder_by_folder(paths, conversation, question))
        else:
            columns.append(list(answers_for(paths, conversation, question)))
        if conversation.info:
            chats[assistant.name] = conversation.info
        notices += own.notices()
    return Report(
        root=workspace.root,
        chat=next(iter(chats.values()), None),
        files=tuple(chain.from_iterable(zip(*columns, strict=True))),
        notices=tuple(dict.fromkeys(notices)),
        chats=chats,
        judged_by="names" if workspace.names_only else "contents",
    )


def _folder_by_folder(paths: Sequence[str], conversation: Conversation, question: Question) -> list[Answer]:
    """In a multi-root window, each path is answered with its own folder as the root, and the same chat."""
    whole, answers = conversation.resolver.workspace, dict[str, Answer]()
    by_root: dict[str, list[str]] = {}
    for path in dict.fromkeys(paths):
        by_root.setdefault(whole.folder_holding(path), []).append(path)
    for root, labels in by_root.items():
        if root not in whole.folders:
            whole.add_notice(f"these paths are in none of the workspace's folders: {listed(labels)}")
        own = whole.at(root)
        asked = [own.relabelled(path, whole) for path in labels]
        lines = {own.relabelled(path, whole): line for path, line in question.lines.items()}
        other = conversation if root == whole.root else conversation.moved_to(own, asked)
        found = answers_for(asked, other, question._replace(lines=lines))
        answers.update(zip(labels, (_as_shown(each, own) for each in found), strict=True))
    return [answers[path] for path in paths]


def _as_shown(answer: Answer, own: Workspace) -> Answer:
    search, candidates = answer.search, answer.candidates
    return answer._replace(
        path=own.shown(answer.path),
        target=answer.target and own.shown(answer.target),
        reasons=as_shown(answer.reasons, own),
        search=search and search._replace(namesakes=tuple(map(own.shown, search.namesakes))),
        brings=answer.brings and tuple(map(own.shown, answer.brings)),
        candidates=candidates and tuple(each._replace(path=own.shown(each.path)) for each in candidates),
    )
