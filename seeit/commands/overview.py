"""`seeit overview`: the state of a project, put together from what the other commands find."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from seeit.assistants import ALL, assistants_named, open_history
from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.in_use import chosen_assistants
from seeit.commands.check import Request, check
from seeit.commands.leaks import Sweep, find_leaks
from seeit.commands.leaks.reading import Leaks
from seeit.commands.scan import Scan, scan
from seeit.commands.startup import startup_items
from seeit.core.model import Access, ChatInfo, Finding, Secret, StartupItem
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResult
from seeit.presence.conversation import ChatChoice, writer_of_current
from seeit.secrets import Coverage

# The rules of `check` that are about secrets. The others are about lines and files that do not do their job.
_ABOUT_SECRETS = ("exposed-secret", "reopened-secret", "expectation")


Exposure = Literal["sent unasked", "open", "search shows it", "search may show it", "blocked"]
_IF_BLOCKED: dict[str, Exposure] = {
    "yes": "search shows it",
    "unknown": "search may show it",
    "no": "blocked",
}


class SecretFile(NamedTuple):
    """One secret. `accesses` and `states` have one item for each assistant."""

    path: str
    secret: Secret
    accesses: tuple[Access, ...]
    states: tuple[Exposure, ...]
    is_disputed: bool

    @property
    def open_to(self) -> tuple[bool, ...]:
        return tuple(each in ("open", "sent unasked") for each in self.states)

    @property
    def is_searched(self) -> bool:
        return any(each in ("search shows it", "search may show it") for each in self.states)

    @property
    def is_open(self) -> bool:
        return any(self.open_to)


class Overview(NamedTuple):
    """A project's state. `leaks` is None if no chats were searched. A `failure` leaves only the names."""

    root: str
    # As it was typed, if it is one of several folders.
    name: str = ""
    assistants: Sequence[Assistant] = ()
    secrets: Sequence[SecretFile] = ()
    findings: Sequence[Finding] = ()
    loads: Sequence[tuple[Assistant, list[StartupItem]]] = ()
    chat: tuple[Assistant, ChatInfo] | None = None
    with_leaks: bool = False
    leaks: Leaks | None = None
    scans: Sequence[Scan] = ()
    coverage: Coverage = Coverage()
    # The findings are for these too, as other people may use them.
    other_assistants: Sequence[Assistant] = ()
    notices: Sequence[str] = ()
    failure: str = ""

    @property
    def title(self) -> str:
        return os.path.basename(self.root)

    @property
    def open_secrets(self) -> list[SecretFile]:
        return [each for each in self.secrets if each.is_open]

    @property
    def searched_secrets(self) -> list[SecretFile]:
        """The secrets that are blocked, but that an assistant's ordinary search may still print."""
        return [each for each in self.secrets if each.is_searched]

    @property
    def next_step(self) -> tuple[str, str]:
        """The one command to run next, and what it does."""
        serious = [each for each in self.findings if each.severity != "note"]
        has_errors = any(each.severity == "error" for each in serious)
        is_about_secrets = any(each.rule in _ABOUT_SECRETS for each in serious)
        steps = (
            (self.leaks and self.leaks.has_leaks, "seeit leaks", "lists what has to be rotated"),
            (self.open_secrets, "seeit protect", "shows the lines that block the secrets"),
            (has_errors, "seeit check", "explains the errors, and --fix repairs most"),
            (is_about_secrets or self.searched_secrets, "seeit protect", "shows what is left to block"),
            (serious, "seeit check", "explains each finding"),
            (self.leaks is None and self.chat, "seeit leaks", "shows whether a key has gone into a chat"),
            (self.secrets, "seeit probe", "shows whether your assistant keeps to the blocks"),
        )
        rest = "seeit context --rules", "shows which rules and skills each assistant loads"
        return next(((command, what) for is_due, command, what in steps if is_due), rest)


def overview(workspace: Workspace, chosen: Sequence[str], *, with_leaks: bool) -> Overview:
    """Builds the overview. Its findings hold for every clone, and the rest is for this machine."""
    here = workspace.on_this_machine()
    assistants = chosen_assistants([here], chosen)
    checked = check(workspace, Request(assistants=chosen, with_lines=False))
    scans = scan(here, assistants, "", everything=False, contents=True)
    secrets = []
    for path, secret in sorted(scans[0].all_secrets.items()):
        results = [each.resolver.resolve(path) for each in scans]
        is_disputed = any(each.access == "blocked" and not each.is_surely_blocked for each in results)
        states = tuple(_state(path, one, each.resolver) for one, each in zip(results, scans, strict=True))
        secrets.append(SecretFile(path, secret, tuple(each.access for each in results), states, is_disputed))
    leaks = find_leaks(here, assistants_named(ALL), Sweep()) if with_leaks else None
    if with_leaks and leaks is None:
        here.add_notice("no chat store was found, so there was nothing to search")
    return Overview(
        root=workspace.root,
        assistants=assistants,
        secrets=sorted(secrets, key=lambda each: not each.is_open),
        findings=checked.findings,
        loads=[(each.assistant, startup_items(each.resolver)) for each in scans],
        chat=_latest_chat(here, assistants),
        with_leaks=with_leaks,
        leaks=leaks,
        scans=scans,
        coverage=scans[0].coverage,
        other_assistants=[each for each in checked.assistants if each not in assistants],
        notices=list(dict.fromkeys([*here.notices(), *checked.notices])),
    )


def _state(path: str, access: AccessResult, resolver: Resolver) -> Exposure:
    instruction = resolver.instructions.for_paths(()).get(path)
    if instruction and instruction.when == "always" and not instruction.is_stopped(path, resolver):
        return "sent unasked"
    return _IF_BLOCKED[access.channels.search] if access.access == "blocked" else "open"


def _latest_chat(workspace: Workspace, assistants: Sequence[Assistant]) -> tuple[Assistant, ChatInfo] | None:
    if writer := writer_of_current(workspace, assistants, ChatChoice()):
        history = open_history(workspace, [writer], None)
        if chat := history.current():
            return writer, history.info(chat)
    return None
