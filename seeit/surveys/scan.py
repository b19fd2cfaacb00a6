"""`seeit scan`: the whole tree, for one assistant or several."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.ignore.evaluator import Folder
from seeit.ignore.policy import Citation
from seeit.ignore.tally import Census, counts_of
from seeit.ignore.walk import is_findable
from seeit.model import Access, Dispute, SeeitError
from seeit.workspace.names import names_holding
from seeit.workspace.secrets import SECRET_FRAGMENTS, looks_secret
from seeit.workspace.tree import is_outside
from seeit.workspace.workspace import Workspace


class RuleWeight(NamedTuple):
    access: Access
    rule: Citation
    files: int
    folders: int


class Scan(NamedTuple):
    """`rules` has the heaviest first. `secrets` are the secret-looking files that are not blocked."""

    assistant: Assistant
    census: Census
    counts: dict[str, int]
    rules: list[RuleWeight]
    disputes: Counter[Dispute]
    secrets: list[tuple[str, Access]]


def scan(
    workspace: Workspace,
    assistants: Sequence[Assistant],
    start: str,
    *,
    everything: bool,
    on_progress: Callable[[int], None] | None = None,
) -> list[Scan]:
    judges = [assistant.judge(workspace) for assistant in assistants]
    real = judges[0].real_folder(start and start.rstrip("/") + "/")
    if real is None or workspace.tree.kind(real) != "folder":
        raise SeeitError(f"{start} is not a folder")
    if ".git" in real.split("/"):
        raise SeeitError("scan never enters .git")
    if is_outside(real):
        raise SeeitError(f"{real} is outside the root, {workspace.root}")

    def anyone_finds(folder: Folder) -> bool:
        """So that every assistant lists the same entries."""
        return any(judge.trail(folder.path).access == "findable" for judge in judges)

    enters = None if everything else is_findable if len(judges) == 1 else anyone_finds
    censuses = [Census(judge, real, enters, on_progress) for judge in judges]
    return [_summed_up(assistant, census) for assistant, census in zip(assistants, censuses, strict=True)]


def _summed_up(assistant: Assistant, census: Census) -> Scan:
    files, folders = census.tally()
    weights: dict[tuple[Access, Citation], RuleWeight] = {}
    disputes: Counter[Dispute] = Counter()
    for outcome, entries in (files + folders).items():
        for dispute in outcome.disputes:
            disputes[dispute] += entries
        if outcome.stage:
            key = outcome.access, outcome.rule
            *_, file_count, folder_count = weights.get(key, (0, 0))
            weights[key] = RuleWeight(*key, file_count + files[outcome], folder_count + folders[outcome])
    suspects = names_holding((contents.files for contents in census.folders), SECRET_FRAGMENTS)
    secrets = {
        contents.path + name: access
        for contents in census.folders
        for name in suspects.intersection(contents.files)
        if (access := contents.special.get(name, contents.common).access) != "blocked"
        and looks_secret(contents.path + name)
    }
    rules = sorted(
        weights.values(),
        key=lambda weight: (-weight.files - weight.folders, weight.rule.source, weight.rule.pattern or ""),
    )
    return Scan(assistant, census, counts_of(files, folders), rules, disputes, sorted(secrets.items()))
