"""Closing the ways round the blocks on this machine, step by step, until only the user can do more."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.in_use import on_this_machine
from seeit.assistants.remedies import Remedy
from seeit.assistants.settings import reads_own_settings
from seeit.assistants.ways import (
    ROUND_A_BLOCK,
    Ways,
    needs_no_approval,
    ways_on_the_machine,
    ways_to,
    worth_naming,
)
from seeit.changes.blocking import CannotEditError, blocking_for, is_kept_open_by_git
from seeit.changes.closing import EVERY_OPTION, HOME, SANDBOX, Closer, Step, options_for
from seeit.changes.sandboxed import denied_to_commands
from seeit.changes.trial import resolver_of, with_edits
from seeit.commands.protect.survey import Survey
from seeit.core.committed import tracked_files
from seeit.core.model import EVERY_WAY, Paste, Way
from seeit.core.records import grouped
from seeit.core.words import joined
from seeit.core.writing import Proposal, merge_into
from seeit.secrets.machine import credential_files

# Only a sandbox closes these for good, and it has to spare a file for as long as git tracks it.
_NEED_A_SANDBOX: tuple[Way, ...] = ("read", "search", "terminal", "subfolder")
_LEAVE_GIT = (
    "A sandbox that denied a tracked file would break `git diff`, so run `git rm --cached` on it first."
)


class Opening(NamedTuple):
    """A way that stays open to some files, and what closes it."""

    assistant: Assistant
    way: Way
    paths: tuple[str, ...]
    is_certain: bool
    # What the user has to do. It is empty if `protect` closes the way when it is given more options.
    by_hand: str = ""
    # It can be closed only once the files have left git, which the opening of the `git` way says too.
    waits_for_git: bool = False


class Lockdown(NamedTuple):
    """The edits for the options that were given, and what they leave to do."""

    proposals: list[Proposal]
    # What stops working because of the edits.
    costs: list[str]
    problems: list[str]
    still_open: list[Opening]
    # The options with which a later run closes more, and the lines that --home would add for each assistant.
    further_options: frozenset[str]
    own_lines: list[tuple[Assistant, Paste]]
    # What is open even after such a run.
    left: list[Opening]
    # The tracked files that the user's settings already keep from an assistant's git.
    hindering: list[tuple[Assistant, list[str]]]
    # The machine's files that --home was meant to block, and that an assistant still gets if the user agrees.
    open_on_approval: list[tuple[Assistant, list[str]]]


def lock_down(
    found: Survey,
    assistants: Sequence[Assistant],
    blocks: Sequence[Proposal],
    options: frozenset[str],
    *,
    with_machine: bool,
) -> Lockdown:
    """Adds to the edits of the project's `blocks`, and then works out what a run with every option adds."""
    machine = _Machine(found, assistants, blocks, with_machine=with_machine)
    # What needs no option comes first, so that the result does not depend on the order of the commands.
    for allowed in dict.fromkeys([frozenset(), options]):
        machine.close(allowed, is_asked=bool(allowed))
    proposals = list(machine.proposals.values())
    costs, problems = list(machine.costs), list(machine.problems)
    now = machine.open_ways()
    open_on_approval = list(machine.open_on_approval()) if HOME in options else []
    for notice in machine.notices():
        found.project.workspace.add_notice(notice)

    machine.used_options.clear()
    machine.own_lines.clear()
    machine.close(EVERY_OPTION, is_asked=False)
    left = list(machine.left())
    return Lockdown(
        proposals=proposals,
        costs=costs,
        problems=problems,
        still_open=list(_openings(now, left)),
        further_options=frozenset(machine.used_options),
        own_lines=machine.own_lines,
        left=left,
        hindering=list(machine.hindering()),
        open_on_approval=open_on_approval,
    )


def _openings(now: Sequence[Opening], left: Sequence[Opening]) -> Iterator[Opening]:
    """The ways that are open now, split into what a later run closes and what only the user can."""
    for opening in now:
        paths = set(opening.paths)
        for other in left:
            if (other.assistant, other.way) == (opening.assistant, opening.way):
                if shared := tuple(path for path in other.paths if path in paths):
                    yield other._replace(paths=shared, is_certain=opening.is_certain)
                paths.difference_update(other.paths)
        if paths:
            yield opening._replace(paths=tuple(path for path in opening.paths if path in paths))


class _Machine:
    """This machine as the edits so far would leave it."""

    def __init__(
        self,
        found: Survey,
        assistants: Sequence[Assistant],
        blocks: Sequence[Proposal],
        *,
        with_machine: bool,
    ) -> None:
        self._found = found
        self._assistants = assistants
        self._state = found.project.state
        self._here = found.project.workspace.on_this_machine()
        self._with_machine = with_machine and not self._here.isolated
        self._at_home = credential_files(self._here) if with_machine else {}
        self._installed = on_this_machine(assistants, self._here)
        self.proposals = {proposal.file: proposal for proposal in blocks}
        self._workspace = with_edits(self._here, blocks)
        self._closers: dict[str, Closer] = {}
        self._ways: dict[tuple[str, bool], dict[str, Ways]] = {}
        self.costs: dict[str, None] = {}
        self.problems: dict[str, None] = {}
        self.used_options: set[str] = set()
        self.own_lines: list[tuple[Assistant, Paste]] = []

    def close(self, allowed: frozenset[str], *, is_asked: bool) -> None:
        """Takes each step that the `allowed` options permit.

        With `is_asked`, the user gave those options. They then also do what is not yet urgent, such as
        turning a sandbox on that has nothing to hide, and a step that cannot be taken is a problem.
        """
        for assistant in self._assistants:
            if HOME in allowed:
                self._block_in_own_settings(assistant)
            if is_asked and SANDBOX in allowed and (step := self._closer(assistant).sandbox()):
                self._take(step)
            for way in EVERY_WAY:
                self._close_way(assistant, way, allowed, is_asked=is_asked)

    def _close_way(self, assistant: Assistant, way: Way, allowed: frozenset[str], *, is_asked: bool) -> None:
        while True:
            closer = self._closer(assistant)
            all_at_home = is_asked and HOME in allowed and way == "read"
            ways = self._ways_of(assistant, all_at_home=all_at_home, only_direct=way not in ROUND_A_BLOCK)
            if way != "read":
                ways = {path: own for path, own in ways.items() if self._is_past_a_block(closer, path, way)}
            step = closer.step(way, ways, allowed)
            if step is None:
                break
            self._take(step)
            if way == "read":
                self._note_what_stops(assistant, [path for path in ways if path in self._at_home])
        if is_asked and (fault := closer.faults.get(way)):
            self.problems[f"Some blocks for {assistant.title} are not written, because {fault}."] = None

    def _is_past_a_block(self, closer: Closer, path: str, way: Way) -> bool:
        return way == "environment" or path in self._at_home or closer.resolver.blocks(path)

    def _block_in_own_settings(self, assistant: Assistant) -> None:
        if assistant.editing.personal_blocker is None or not reads_own_settings(self._here):
            return
        own, workspace = assistant.blocking_with(assistant.editing.personal_blocker), self._workspace
        resolver, blocker = self._closer(assistant).resolver, assistant.editing.personal_blocker(workspace)
        readable = {
            path: secret
            for path, secret in self._found.present_or_expected.items()
            if not resolver.blocks(path)
        }
        if all(is_kept_open_by_git(path, own, workspace) for path in readable):
            return
        try:
            blocking, _ = blocking_for(
                self._state, readable, own, workspace, list(self._found.named.values())
            )
        except CannotEditError as error:
            self._closer(assistant).faults["read"] = str(error)
            return
        entries = (*blocker.set_up, *map(blocker.entry, blocking.lines))
        self.own_lines.append((assistant, Paste(blocker.file, f"to {blocker.short_place}", entries)))
        self.used_options.add(HOME)
        self._take(Step(assistant, Remedy("", cost=blocker.cost), blocking.proposals))

    def _take(self, step: Step) -> None:
        for proposal in step.proposals:
            merge_into(self.proposals, proposal)
        self._workspace = with_edits(self._here, self.proposals.values())
        for closer in self._closers.values():
            closer.go_on_from(self._workspace)
        self._ways.clear()
        self.used_options |= options_for(step.remedy)
        if step.remedy.cost:
            self.costs[step.remedy.cost] = None

    def _note_what_stops(self, assistant: Assistant, paths: Sequence[str]) -> None:
        resolver = self._closer(assistant).resolver
        if uses := dict.fromkeys(self._at_home[path] for path in paths if resolver.blocks(path)):
            self.costs[f"In {assistant.title}'s sandbox, these stop working: {joined(uses)}."] = None

    def _closer(self, assistant: Assistant) -> Closer:
        if assistant.name not in self._closers:
            self._closers[assistant.name] = Closer(self._workspace, assistant, lambda: self._state.files)
        return self._closers[assistant.name]

    def _ways_of(
        self, assistant: Assistant, *, all_at_home: bool = False, only_direct: bool = False
    ) -> dict[str, Ways]:
        """The ways to the secrets, and to those of the machine's files that it gets without asking."""
        key = assistant.name, only_direct
        if key not in self._ways:
            resolver = self._closer(assistant).resolver
            self._ways[key] = ways_to(resolver, self._found.to_block, only_direct=only_direct)
        on_the_machine = self._machine_ways(assistant).items()
        wanted = {path: ways for path, ways in on_the_machine if all_at_home or needs_no_approval(ways)}
        return self._ways[key] | wanted

    def _machine_ways(self, assistant: Assistant) -> dict[str, Ways]:
        if not (self._with_machine and assistant in self._installed):
            return {}
        return ways_on_the_machine(self._closer(assistant).resolver, self._at_home)

    def open_on_approval(self) -> Iterator[tuple[Assistant, list[str]]]:
        for assistant in self._assistants:
            on_the_machine = self._machine_ways(assistant).items()
            if paths := [path for path, ways in on_the_machine if ways and not needs_no_approval(ways)]:
                yield assistant, paths

    def open_ways(self) -> list[Opening]:
        return [opening for assistant in self._assistants for opening in self._open_to(assistant)]

    def _open_to(self, assistant: Assistant) -> Iterator[Opening]:
        ways: Mapping[str, Ways] = self._ways_of(assistant)
        by_way = grouped((way.way, (path, way.certain)) for path in ways for way in worth_naming(ways[path]))
        for way in sorted(by_way, key=EVERY_WAY.index):
            paths = tuple(path for path, _ in by_way[way])
            yield Opening(assistant, way, paths, is_certain=any(is_certain for _, is_certain in by_way[way]))

    def left(self) -> Iterator[Opening]:
        """What is open now, with what the user has to do about it."""
        tracked = tracked_files(self._here)
        for assistant in self._assistants:
            closer = self._closer(assistant)
            openings = list(self._open_to(assistant))
            by_git = {path for opening in openings if opening.way == "git" for path in opening.paths}
            for opening in openings:
                waits = opening.way in _NEED_A_SANDBOX
                in_git = tuple(path for path in opening.paths if waits and path in tracked)
                if others := tuple(path for path in opening.paths if path not in in_git):
                    yield opening._replace(paths=others, by_hand=closer.by_hand(opening.way, others))
                if in_git:
                    yield opening._replace(
                        paths=in_git, by_hand=_LEAVE_GIT, waits_for_git=by_git.issuperset(in_git)
                    )

    def hindering(self) -> Iterator[tuple[Assistant, list[str]]]:
        for assistant in self._assistants:
            if denied := denied_to_commands(resolver_of(self._here, assistant)):
                yield assistant, denied

    def notices(self) -> Iterator[str]:
        for assistant in self._assistants:
            yield from self._closer(assistant).resolver.workspace.notices()
