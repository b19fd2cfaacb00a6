"""What some repairs do to a tree, and which of them is to blame for any harm."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from seeit.checks.project import Project
from seeit.checks.repairs import LineEdit, Repair, Rewrite
from seeit.checks.rules.reopened_secret import reopenable
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import NPM_IGNORE
from seeit.ignore.walk import is_worth_entering, walk
from seeit.model import STRICTNESS, Change
from seeit.surveys.changes import AccessChanges
from seeit.words import listed
from seeit.workspace.file_list import FileList
from seeit.workspace.tree import folders_above
from seeit.workspace.writing import Proposal, is_writable_place


class Trial:
    """Each repair is known by its number."""

    def __init__(
        self, repairs: Mapping[int, Repair], proposals: Sequence[Proposal], before: Project, after: Project
    ) -> None:
        self._repairs, self._before, self._after = repairs, before, after
        self._edited = [proposal.file for proposal in proposals]
        self._intending = _Owners({number: (each.folder, each.intended) for number, each in repairs.items()})
        self._preparing = _Owners(
            {
                number: (each.folder, each.edit.preamble)
                for number, each in repairs.items()
                if isinstance(each.edit, LineEdit)
            }
        )

    @cached_property
    def _changes(self) -> list[tuple[Change, set[int]]]:
        """Each with the repairs that intend it."""
        files, closed = _on_disk(self._after)
        found = []
        for assistant in {each.assistant.name: each.assistant for each in self._repairs.values()}.values():
            access = AccessChanges(self._before.state, self._after.state, assistant, self._edited)
            for change in (*access.among(files), *access.of(closed)):
                owners = self._intending.of(change.path) or self._intending.of(
                    access.after.real_path(change.path)
                )
                found.append(
                    (change, {each for each in owners if self._repairs[each].assistant is assistant})
                )
        return found

    @cached_property
    def _changes_by_repair(self) -> dict[int, list[Change]]:
        found: dict[int, list[Change]] = {}
        for change, owners in self._changes:
            for number in owners:
                found.setdefault(number, []).append(change)
        return found

    def changes_of(self, number: int) -> list[Change]:
        return self._changes_by_repair.get(number, [])

    def objections(self) -> dict[int, str]:
        """For the worst kind of harm only, as the rest may go with the repairs that are taken out for it."""
        linked = {file for file in self._edited if not is_writable_place(self._before.workspace, file)}
        if linked:
            return {
                number: "the file is a symlink"
                for number, each in self._repairs.items()
                if linked & _files_of(each)
            }
        unblocked = [
            change.path
            for change, owners in self._changes
            if change.before == "blocked" and not all(self._repairs[each].may_unblock for each in owners)
        ]
        stray = [change.path for change, owners in self._changes if not owners]
        return (
            self._blamed(list(self._opened_secrets()), "it would open {} to the model")
            or self._blamed(unblocked, "it would unblock {}")
            or self._blamed(stray, "it would also change {}")
        )

    def _opened_secrets(self) -> Iterator[str]:
        for change, _ in self._changes:
            if change.opens and (change.secret or self._after.resolver.secrets.key_in(change.path)):
                yield change.path
        for assistant in {each.assistant.name: each.assistant for each in self._repairs.values()}.values():
            before, after = (project.state.resolver(assistant) for project in (self._before, self._after))
            for path in reopenable(self._after):
                if STRICTNESS[after.chain(path).access] < STRICTNESS[before.chain(path).access]:
                    yield path

    def _blamed(self, paths: list[str], objection: str) -> dict[int, str]:
        harm: dict[int, list[str]] = {}
        for path in dict.fromkeys(paths):
            for number in self._intending.of(path) or self._preparing.of(path) or self._repairs:
                harm.setdefault(number, []).append(path)
        return {number: objection.format(listed(own)) for number, own in harm.items()}


class _Owners:
    """Finds the repairs that have a line for a path."""

    def __init__(self, lines: Mapping[int, tuple[str, Sequence[str]]]) -> None:
        self._numbers: dict[str, dict[str, set[int]]] = {}
        for number, (folder, own) in lines.items():
            for line in own:
                self._numbers.setdefault(folder, {}).setdefault(line.strip().removeprefix("!"), set()).add(
                    number
                )
        self._matchers = {
            folder: (Matcher(own, NPM_IGNORE), list(own.values())) for folder, own in self._numbers.items()
        }

    def of(self, path: str) -> set[int]:
        found: set[int] = set()
        for folder in filter(self._matchers.__contains__, folders_above(path)):
            matcher, numbers = self._matchers[folder]
            found.update(*(numbers[line - 1] for line in matcher.lines_covering(path[len(folder) :])))
        return found


def _files_of(repair: Repair) -> set[str]:
    if isinstance(repair.edit, Rewrite):
        return {proposal.file for proposal in repair.edit.proposals}
    return {repair.edit.file.path} if isinstance(repair.edit, LineEdit) else set()


def _on_disk(project: Project) -> tuple[FileList, list[str]]:
    """Every file, git-ignored ones too; and the folders of dependencies, each of which counts as one."""
    evaluator, files, closed = project.resolver.evaluator, {}, []
    for path in (*project.state.ignored, *project.state.nested_repositories):
        if not path.endswith("/"):
            files[path] = ""
        elif not is_worth_entering(evaluator.folder(path)):
            closed.append(path)
        else:
            for batch in walk(evaluator, path, is_worth_entering):
                files.update((batch.folder.path + name, "") for name in batch.files)
                closed += (folder.path for folder in batch.not_entered)
    return project.state.files.changing(files), closed
