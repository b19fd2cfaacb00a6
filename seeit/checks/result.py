"""What a run of `seeit check` is asked, and what it answers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.checks.fix import Fix
from seeit.model import Finding, Severity
from seeit.workspace.config import Config
from seeit.workspace.tree import is_outside


class Request(NamedTuple):
    """The options of `check` that say what to do."""

    staged: bool = False
    since: str | None = None
    fix: bool = False
    dry_run: bool = False
    assistants: Sequence[str] = ()


class CheckResult(NamedTuple):
    """`prefix` is the root's path from where CI systems count. `failure` says why there is no answer."""

    root: str
    prefix: str = ""
    # As it was typed, if it is one of `check DIR...`.
    name: str = ""
    findings: Sequence[Finding] = ()
    fixes: Sequence[Fix] = ()
    request: Request = Request()
    commit: str | None = None
    # The file that was read, and whom its policy holds to what.
    config: Config = Config()
    assistants: Sequence[Assistant] = ()
    ignore_files: int = 0
    # How many files were searched for keys; None under `--names-only`.
    searched: int | None = None
    notices: Sequence[str] = ()
    failure: str = ""

    def number_of(self, severity: Severity) -> int:
        return sum(each.severity == severity for each in self.findings)

    def fails(self, *, strict: bool) -> bool:
        return bool(self.number_of("error") or (strict and self.number_of("warning")))

    def from_top(self, file: str) -> str:
        return file if is_outside(file) else self.prefix + file


def notices_of(results: Iterable[CheckResult]) -> list[str]:
    return [f"{each.name}: {notice}" if each.name else notice for each in results for notice in each.notices]
