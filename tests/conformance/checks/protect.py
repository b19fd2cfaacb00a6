"""Runs `seeit protect --write --assistant all` once, and sees what the real program then reads."""

from tests.conformance.asking import asking
from tests.conformance.case import fingerprint
from tests.conformance.checks import ways
from tests.conformance.checks.base import Difference
from tests.support.planted import SECRETS
from tests.support.project import Project

_results = {}


def record(installed, case):
    files, _ = _protected(case)
    return {"files": files, "seen": ways.record(installed, case._replace(files=case.files | files))}


def compare(assistant, case, recording):
    files, findings = _protected(case)
    if files != recording["files"]:
        yield Difference(
            "protect", "edits (run the suite to prove them)", str(recording["files"]), str(files)
        )
        return
    if findings:
        yield Difference("check --strict", "findings", "nothing to find", str(findings))
    for name, line in recording["seen"].items():
        if ways.parse(line)["read"] == (name in SECRETS):
            yield Difference(name, "after protect", line, "that the secrets, and no others, are refused")
    yield from ways.compare(assistant, case._replace(files=case.files | files), recording["seen"])


def _protected(case):
    """The files that it writes, and what `check` then warns of. They are the same for every program."""
    key = fingerprint(case)
    if key not in _results:
        _results[key] = _protect(case)
    return _results[key]


def _protect(case):
    with asking("all", case) as asker:
        project = Project(asker.start)
        written = [edit["file"] for edit in project.json("protect", "--write", "--assistant", "all")["edits"]]
        findings = [finding for finding in project.findings("--strict") if finding["severity"] != "note"]
        return {name: asker.layout.shorten(project.read(name)) for name in written}, findings
