"""The sections of a large instruction file, and what moving each out of it would save."""

from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.commands.cuts.sent_files import SentFile
from seeit.core import limits
from seeit.core.outline import Span
from seeit.secrets.masking import masked_title

_MOST_SECTIONS = 20
_LONGEST_HEADING = 60


class Section(NamedTuple):
    """The text before the first heading has an empty `heading`."""

    heading: str
    span: Span


class LargeFile(NamedTuple):
    """`sections` are the largest first. `takers` has each assistant, with the bytes that it gets."""

    path: str
    bytes: int
    takers: list[tuple[Assistant, int]]
    sections: list[Section]

    def saving(self, section: Section, sent: int) -> int:
        """What a request saves without a section. In a file that is cut, later text takes its place."""
        return max(sent - (self.bytes - section.span.bytes), 0)


def cut_off(section: Section, sent: int) -> int:
    """The bytes of a section that do not arrive, if only the first `sent` bytes of its file do."""
    return max(section.span.end - max(section.span.start, sent), 0)


def large_files(files: list[SentFile]) -> list[LargeFile]:
    return [
        LargeFile(file.path, file.bytes, file.takers, _sections(file))
        for file in files
        if file.bytes >= limits.LARGE_INSTRUCTION_BYTES
    ]


def _sections(file: SentFile) -> list[Section]:
    sections = file.outline.sections() if file.may_show_headings else []
    if len(sections) < 2:
        return []
    largest = sorted(sections, key=lambda section: -section[1].bytes)[:_MOST_SECTIONS]
    return [Section(_shown(heading), span) for heading, span in largest]


def _shown(heading: str) -> str:
    # It is masked before it is cut, as half a key would not be recognized.
    masked = masked_title(heading)
    return masked if len(masked) <= _LONGEST_HEADING else f"{masked[: _LONGEST_HEADING - 3].rstrip()}..."
