"""An edit of a file, as a diff that quotes no key and no setting's value."""

from collections.abc import Iterator

from seeit.changes.proposals import edit_of, summary_of
from seeit.cli.output.json_records import Record
from seeit.cli.output.terminal import Row, Span, row
from seeit.core.writing import Proposal

_DIFF_STYLES = {"+": "findable", "-": "blocked", "@": "dim"}


def diff_rows(proposal: Proposal) -> Iterator[Row]:
    for number, line in enumerate(edit_record(proposal)["diff"].split("\n")[:-1]):
        # The first two lines name the file.
        style = "bold" if number < 2 else _DIFF_STYLES.get(line[:1], "")
        yield row(Span(line.rstrip("\r").expandtabs(4), style))


def edit_record(proposal: Proposal) -> Record:
    edit = edit_of(proposal)
    diff = edit.diff if edit else summary_of(proposal)
    return {"file": proposal.file, "diff": diff, "applies": edit is not None}
