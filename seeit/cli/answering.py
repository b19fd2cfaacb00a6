"""What `seeit PATH...` does once its options are known. It needs no click, which is slow to import."""

import os
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

from seeit.api import explain
from seeit.cli.output.explain import long_forms
from seeit.cli.output.explain_tables import answers_table, leads_table
from seeit.cli.output.json_records import report_json
from seeit.cli.output.terminal import BLANK, Row, row
from seeit.cli.streams import Response
from seeit.core.model import Report
from seeit.core.typed_paths import line_in


def answer_paths(
    typed: Sequence[str],
    *,
    piped: Sequence[str] = (),
    are_leads: bool = False,
    format: str = "text",
    verbose: bool = False,
    fail_on: Collection[str] = (),
    **question: Any,
) -> Response:
    """With `are_leads`, nobody typed the paths: they are those that the prompt leads to."""
    paths = [*typed, *piped]
    is_json = format == "json"
    report = explain(paths, **question, advice=verbose or is_json or len(paths) == 1)
    rows = leads_table(report) if are_leads and not verbose else _rows(report, verbose=verbose)
    if len(paths) == 1 and len(matches := {answer.path for answer in report.files}) > 1:
        said = f"{len(matches)} files go by the name {paths[0]}. Give a path to see the whole answer."
        rows = chain([row(prose=said), BLANK], rows)
    first = report.files[0] if len(typed) == 1 and not (piped or is_json or are_leads) else None
    if first and first.candidates and len(first.candidates) == 1 and first.verdict == first.access:
        meant = first.candidates[0].path
        suffix = f":{line}" if (line := line_in(typed[0], meant)) else ""
        said = f"There is no {first.path}; this is the only path that ends that way:"
        guessed = explain(os.path.join(report.root, meant) + suffix, **question)
        rows = chain([row(prose=said), BLANK], _rows(guessed, verbose=verbose))
    fails = any(answer.verdict in fail_on for answer in report.files)
    return Response(report.root, report.notices, rows, lambda: report_json(report), fails=fails)


def _rows(report: Report, *, verbose: bool) -> Iterable[Row]:
    is_one_path = len(report.files) == len({answer.assistant for answer in report.files})
    return long_forms(report, verbose=verbose) if verbose or is_one_path else answers_table(report)
