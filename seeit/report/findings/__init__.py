"""The formats of `seeit check`."""

from collections.abc import Callable, Iterable, Sequence

from seeit.checks.result import CheckResult
from seeit.report.findings.github import as_github
from seeit.report.findings.gitlab import as_gitlab
from seeit.report.findings.json_format import check_json
from seeit.report.findings.sarif import as_sarif
from seeit.report.findings.text import check_rows
from seeit.report.markdown import as_markdown

# For a terminal, `check_rows` is shown as it is.
FORMATS: dict[str, Callable[[Sequence[CheckResult]], Iterable[str]]] = {
    "json": check_json,
    "markdown": lambda results: as_markdown(check_rows(results)),
    "github": as_github,
    "sarif": as_sarif,
    "gitlab": as_gitlab,
}
