"""An ignore file that is UTF-16, or cannot be read."""

import codecs
import re
from collections.abc import Iterator
from functools import partial

from seeit.commands.check.project import IgnoreFile, Project
from seeit.commands.check.repairs import Repair, Rewrite
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule
from seeit.core.model import Severity
from seeit.core.text import as_text, encode_like, newline_of
from seeit.core.workspace import LINK_NOT_FOLLOWED
from seeit.core.writing import Proposal
from seeit.ignore.evaluator import LONE_CR


def find(project: Project) -> Iterator[Hit]:
    for file in project.ignore_files:
        if "\0" in file.text:
            line = file.text.count("\n", 0, file.text.index("\0")) + 1
            detail = "the whole file is UTF-16" if line == 1 else "UTF-16 text is appended from here on"
            severity: Severity | None = "warning" if file.is_gitignore else None
            yield Hit(file.path, line, "UTF-16", detail, severity, partial(_repair, file))
        elif lone := LONE_CR.search(file.data):
            line = file.data.count(b"\n", 0, lone.start()) + 1
            detail = "lines end with CR alone, so they are read as one line"
            yield Hit(
                file.path,
                line,
                "CR",
                detail,
                "warning" if file.is_gitignore else None,
                partial(_with_line_feeds, file),
            )
    for source in project.workspace.unreadable():
        if source.role == "ignore file":
            # Git's refusal to follow a symlink is a known reading; any other failure leaves the answer open.
            is_known = source.detail == LINK_NOT_FOLLOWED
            yield Hit(
                source.path,
                1,
                "unreadable",
                f"cannot be read: {source.detail}",
                "warning" if is_known else None,
            )


def _with_line_feeds(file: IgnoreFile) -> Repair:
    text = re.sub(r"\r\n?", newline_of(file.text), file.text)
    edit = Rewrite(
        f"{file.path} gets ordinary line ends",
        (Proposal(file.path, file.data, encode_like(file.data, text)),),
    )
    return Repair(edit, file.assistant, file.folder, tuple(text.splitlines()))


def _repair(file: IgnoreFile) -> Repair | None:
    data = file.data
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and data.endswith((b"\0", b"\0\n")):
            text = data.decode("utf-16")
        else:
            runs = rb"(?:\xff\xfe)?((?:[^\0]\0)++)"
            text = re.sub(runs, lambda run: run[1].decode("utf-16-le").encode(), data).decode()
    except UnicodeError:
        return None
    if "\0" in text:
        return None
    edit = Rewrite(f"{file.path} is saved as UTF-8", (Proposal(file.path, data, text.encode()),))
    return Repair(edit, file.assistant, file.folder, tuple(text.splitlines()))


RULE = Rule(
    "bad-encoding",
    "error",
    "The file cannot be read as UTF-8 text, so its lines do not work",
    "Windows PowerShell's `>` and `>>` write UTF-16, which no ignore matcher reads. Lines that end with CR "
    "alone are read as one line. A file that cannot be read at all is reported here too.",
    "Save it as a plain UTF-8 file, with LF or CRLF line ends.",
    before={IGNORE_FILE: "dist/\n" + as_text("keys/\n".encode("utf-16-le"))},
    after={IGNORE_FILE: "dist/\nkeys/\n"},
    find=find,
)
