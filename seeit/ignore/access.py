"""The ruling on one path: its trail, and what symlinks and the root's edge add to that."""

from typing import NamedTuple

from seeit.ignore.evaluator import Evaluator
from seeit.ignore.match_chain import Trail
from seeit.ignore.policy import ACCESS_OF, Fact, Matches
from seeit.ignore.reasons import reasons_for
from seeit.model import STRICTNESS, Access, Dispute, Reason
from seeit.workspace.tree import is_outside, split


class Ruling(NamedTuple):
    access: Access
    reasons: tuple[Reason, ...]
    disputes: tuple[Dispute, ...]
    target: str | None = None


class Judge:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.workspace = evaluator.workspace
        self._tree = evaluator.workspace.tree
        self._rulings: dict[tuple[Trail, tuple[str, ...]], Ruling] = {}
        self._real_folders: dict[str, str | None] = {"": ""}

    def trail(self, path: str) -> Trail:
        """What the patterns say of a path as it is written. A folder's label ends in `/`."""
        folder, name = split(path)
        parent = self.evaluator.folder(folder, outside=is_outside(path))
        return parent.file(name) if name else parent.trail

    def own_matches(self, path: str) -> Matches:
        """The lines that match a path's own name, as opposed to a folder above it."""
        trail = self.trail(path)
        return trail.matches if trail is not self.trail(split(path.rstrip("/"))[0]) else ()

    def marks(self, path: str) -> tuple[str, ...]:
        """The folders above a path that left a mark on its trail."""
        marks = self.evaluator.folder(split(path)[0], outside=is_outside(path)).marks
        return marks[:-1] if marks[-1:] == (path,) else marks

    def ruling(self, path: str) -> Ruling:
        is_link = not path.endswith("/") and self._tree.kind(path) == "link"
        own = self._by_name(path)
        target = self._tree.resolve(path) if is_link else self._through_folders(path)
        if target == path:
            return own
        if target is None:
            broken = self.evaluator.policy.broken_link
            return _with_fact(own, "symlink", broken) if broken else own
        if is_link and target and self._tree.kind(target) == "folder":
            target = target.rstrip("/") + "/"
        return self._through_link(own, target)

    def refuses_mention(self, path: str) -> bool:
        stages = (stage.kind for stage in self.evaluator.policy.stages if stage.always_refuses_mentions)
        return self.ruling(path).access == "blocked" or not self.trail(path).excluded_by.isdisjoint(stages)

    def rulings(self, folder: str, names: list[str]) -> list[Ruling]:
        """`ruling` for several files of one folder, sharing the work."""
        if is_outside(folder) or self.real_folder(folder) != folder:
            return [self.ruling(folder + name) for name in names]
        parent = self.evaluator.folder(folder)
        common = self._of_trail(parent.trail, parent.marks)
        own = {name: self._of_trail(parent.file(name), parent.marks) for name in parent.scope.suspects(names)}
        for name in self._tree.links(folder, names):
            own[name] = self.ruling(folder + name)
        return [own.get(name, common) for name in names] if own else [common] * len(names)

    def _of_trail(self, trail: Trail, marks: tuple[str, ...]) -> Ruling:
        if (trail, marks) not in self._rulings:
            self._rulings[trail, marks] = Ruling(trail.access, reasons_for(trail, marks), trail.disputes)
        return self._rulings[trail, marks]

    def _by_name(self, path: str) -> Ruling:
        ruling = self._of_trail(self.trail(path), self.marks(path))
        return (
            _with_fact(ruling, "outside", self.evaluator.policy.outside_root) if is_outside(path) else ruling
        )

    def real_path(self, path: str) -> str:
        """The one label that a file has under all of its symlinks."""
        real = self._tree.resolve(path) if self._tree.kind(path) == "link" else self._through_folders(path)
        return real or path

    def _through_folders(self, path: str) -> str | None:
        folder, name = split(path)
        real = self.real_folder(folder)
        return None if real is None else real + name

    def real_folder(self, folder: str) -> str | None:
        """A folder's label with symlinks followed. Unlike `Tree.resolve`, it need not exist."""
        pending = []
        while folder not in self._real_folders:
            parent, name = split(folder[:-1])
            if is_outside(folder) and not parent:
                self._real_folders[folder] = folder
                break
            pending.append(name)
            folder = parent
        real = self._real_folders[folder]
        for name in reversed(pending):
            folder += f"{name}/"
            if real is not None:
                real = (
                    self._tree.resolve(real + name) if self._tree.kind(real + name) == "link" else real + name
                )
            self._real_folders[folder] = real = real and real.rstrip("/") + "/"
        return real

    def _through_link(self, own: Ruling, target: str) -> Ruling:
        real = self._by_name(target)
        shown = target or "the root"
        link = Reason("symlink", "redirects", "observed", f"is a symlink to {shown}")
        of_target = tuple(
            reason._replace(message=f"{reason.message} (as {shown})")
            for reason in real.reasons
            if reason not in own.reasons
        )
        if STRICTNESS[real.access] >= STRICTNESS[own.access]:
            shared = tuple(reason for reason in real.reasons if reason in own.reasons)
            rest = tuple(reason for reason in own.reasons if reason not in shared)
            ordered = (*shared, *of_target) if real.reasons[:1] == shared[:1] else (*of_target, *shared)
            return Ruling(real.access, (*ordered, link, *rest), real.disputes, target)
        doubt = self.evaluator.policy.link_dispute
        disputes = (*own.disputes, Dispute(real.access, doubt)) if doubt else own.disputes
        return Ruling(own.access, (*own.reasons, link, *of_target), disputes, target)


def _with_fact(ruling: Ruling, stage: str, fact: Fact) -> Ruling:
    reason = Reason(stage, fact.effect, fact.evidence, fact.message)
    access = ACCESS_OF[fact.effect]
    disputes = tuple(
        dispute for dispute in ruling.disputes if STRICTNESS[dispute.access] > STRICTNESS[access]
    )
    if STRICTNESS[access] < STRICTNESS[ruling.access]:
        weaker = (dispute._replace(access=access) for dispute in ruling.disputes)
        return Ruling(ruling.access, (*ruling.reasons, reason), tuple(weaker))
    return Ruling(access, (reason, *ruling.reasons), disputes)
