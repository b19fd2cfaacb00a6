"""Closing a way to some files: the vendor's remedies in order, and one test of whether each does the job."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.remedies import Remedy
from seeit.assistants.ways import ROUND_A_BLOCK, Ways, ways_to
from seeit.changes.blocking import CannotEditError, proposal_to_edit, with_work_spared
from seeit.changes.secret_lines import is_meant_to_block
from seeit.changes.trial import resolver_after, resolver_before, try_edits
from seeit.core.committed import in_git
from seeit.core.file_list import FileList
from seeit.core.model import EVERY_WAY, Change, OpenWay, Way
from seeit.core.tree import is_outside
from seeit.core.words import named
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.ignore.matcher import Matcher
from seeit.secrets import secrets_of
from seeit.secrets.work_files import stays_readable

SANDBOX, HOME = "--sandbox", "--home"
EVERY_OPTION = frozenset([SANDBOX, HOME])
# What the user has to do where a vendor has no answer of its own.
_BY_HAND: Mapping[Way, str] = {
    "read": "Run `seeit` on the file, to see why it is not blocked.",
    "search": "No setting keeps it out of a search, so move it out of the project.",
    "mention": "Do not mention it.",
    "terminal": "Check each command before you approve it.",
    "environment": "Move the keys to a file that it does not load.",
    "instructions": "Remove the import, or move the keys out of the file.",
    "subfolder": "Always start it in the project's root.",
}
_ELSEWHERE = "Deny it in the assistant's own settings."


class Step(NamedTuple):
    """Some edits that close a way. They have passed the trial."""

    assistant: Assistant
    remedy: Remedy
    proposals: list[Proposal]


def options_for(remedy: Remedy) -> frozenset[str]:
    """The options that `protect` needs in order to use a remedy."""
    needs = {SANDBOX: remedy.is_a_sandbox, HOME: any(map(is_outside, remedy.edits))}
    return frozenset(option for option, is_needed in needs.items() if is_needed)


class Closer:
    """Finds the edits that close an assistant's ways to some files. `files` lists the project."""

    def __init__(self, workspace: Workspace, assistant: Assistant, files: Callable[[], FileList]) -> None:
        self._workspace = workspace
        self._assistant = assistant
        self._files = files
        # Why a vendor's edit could not be made, and why one failed its trial.
        self.faults: dict[Way, str] = {}
        self._objections: dict[Way, str] = {}

    @property
    def resolver(self) -> Resolver:
        return resolver_before(self._workspace, self._assistant)

    def go_on_from(self, workspace: Workspace) -> None:
        """Takes the workspace as it is after some edits."""
        self._workspace = workspace

    def step(self, way: Way, ways: Mapping[str, Ways], options: frozenset[str] = EVERY_OPTION) -> Step | None:
        """The first remedy that the `options` allow, that does no harm, and that leaves a way less open."""
        paths = [path for path in ways if _openness(way, {path: ways[path]})]
        if not paths:
            return None
        for remedy in self._edits_for(way, paths):
            if options_for(remedy) <= options and (proposals := self._proposals(way, remedy)):
                edited = resolver_after(self._workspace, proposals, self._assistant)
                after = ways_to(edited, paths, only_direct=way not in ROUND_A_BLOCK)
                if _openness(way, after) < _openness(way, ways) and self._passes(way, proposals, paths):
                    return Step(self._assistant, remedy, proposals)
        return None

    def sandbox(self) -> Step | None:
        """The step that switches the sandbox on, even if it has nothing to keep out yet."""
        for remedy in self._edits_for("terminal", []):
            if remedy.is_a_sandbox and (proposals := self._proposals("terminal", remedy)):
                after = resolver_after(self._workspace, proposals, self._assistant)
                gains = len(after.evaluator.rules.safeguards) > len(self.resolver.evaluator.rules.safeguards)
                if gains and self._passes("terminal", proposals, []):
                    return Step(self._assistant, remedy, proposals)
        return None

    def by_hand(self, way: Way, paths: Sequence[str]) -> str:
        """What the user has to do about a way that no edit closes."""
        if way == "git":
            return _git_step(paths, self._workspace)
        if fault := self.faults.get(way):
            return f"seeit cannot close that, because {fault}."
        remedies = self._assistant.editing.remedies(self.resolver, way, paths)
        usual = _ELSEWHERE if way == "read" and all(map(is_outside, paths)) else _BY_HAND[way]
        said = next((remedy.message for remedy in remedies if not remedy.edits), usual)
        objection = self._objections.get(way)
        return f"seeit does not close that, because {objection}. {said}" if objection else said

    def _edits_for(self, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
        return (
            remedy for remedy in self._assistant.editing.remedies(self.resolver, way, paths) if remedy.edits
        )

    def _proposals(self, way: Way, remedy: Remedy) -> list[Proposal]:
        try:
            proposals = [proposal_to_edit(self._workspace, file, edit) for file, edit in remedy.edits.items()]
            changing = [proposal for proposal in proposals if proposal.after != (proposal.before or b"")]
            if not changing:
                return []
            return with_work_spared(changing, self._assistant, self._workspace, self._files)
        except CannotEditError as error:
            self.faults.setdefault(way, str(error))
            return []

    def _passes(self, way: Way, proposals: list[Proposal], paths: Sequence[str]) -> bool:
        meant = {*paths, *(proposal.file for proposal in proposals)}
        policy = Matcher(self.resolver.secrets.config.blocked)

        def is_meant(change: Change) -> bool:
            return is_meant_to_block(meant, policy, change)

        trial = try_edits(self._workspace, proposals, [self._assistant], is_meant)
        if trial.objection:
            self._objections.setdefault(way, trial.objection)
        elif trial.harm:
            effect = "open a way to" if trial.harm[0].opens else "also block"
            self._objections.setdefault(
                way, f"it would {effect} {trial.harm[0].path}, here or in another clone"
            )
        return trial.passed


def _openness(way: Way, ways: Mapping[str, Ways]) -> int:
    """How open a way is to some files. Each step lowers it, so the steps come to an end."""
    return sum(_weight(found) for own in ways.values() for found in own if found.way == way)


def _weight(way: OpenWay) -> int:
    """A way weighs less if it is in doubt, if it needs approval, and if it opens fewer other ways."""
    # Closing the read counts as a gain even if other ways then show behind it.
    for_the_read = len(EVERY_WAY) if "read" in way.opens else 0
    return 1 + way.certain + (not way.asks) + len(way.opens) + for_the_read


def _git_step(paths: Sequence[str], workspace: Workspace) -> str:
    """What the user has to do about files that git holds. No edit takes them out of its history."""
    states = in_git(workspace, paths)
    if set(states.values()) == {"unknown"}:
        return "Check with `git log --all -- FILE`, and rotate any key that was committed."
    said = "Rotate any key that was committed"
    secrets = {path: secrets_of(workspace).of(path) for path in paths if states.get(path) == "tracked"}
    # A file that people work on stays in git, and only its key goes.
    tracked = [
        path for path, secret in secrets.items() if not (secret and stays_readable(path, secret, workspace))
    ]
    return f"{said}, and take {named(tracked)} out of git with `git rm --cached`." if tracked else f"{said}."
