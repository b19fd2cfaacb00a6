"""The lines of an ignore file, parsed into patterns."""

from collections.abc import Iterable, Iterator

from seeit.core import limits
from seeit.ignore.dialects import Dialect, TooManyPatternsError
from seeit.ignore.syntax import BrokenGlobError, escape, tokenize

ANY_FOLDERS = "**"
CONCEALED = "(not shown)"
NumberedLine = tuple[int, str]


class Pattern:
    """One entry of an ignore file or a deny list.

    `segments` has one glob for each level and `ANY_FOLDERS` for none or more, so `a` is `**`, `a`.
    A pattern that can match nothing has no segments. `position` is its place in its list, which decides
    between two that match: in a settings file, several may share a `line`.
    """

    __slots__ = ("folders_only", "line", "negated", "position", "segments", "text")

    def __init__(self, line: int, text: str, in_git_syntax: str | None = None, position: int = 0) -> None:
        self.line = line
        self.position = position
        self.text = text
        body = text if in_git_syntax is None else in_git_syntax
        self.negated = body.startswith("!")
        self.folders_only = body.endswith("/")
        self.segments = _segments(body.removeprefix("!").removesuffix("/"))

    @property
    def sign(self) -> str:
        return "!" if self.negated else ""

    @property
    def ending(self) -> str:
        return "/" if self.folders_only else ""

    @property
    def floats(self) -> bool:
        """Whether the pattern is one name, matched at any depth."""
        return len(self.segments) == 2 and self.segments[0] == ANY_FOLDERS

    @property
    def glob(self) -> str:
        """The pattern in git's syntax, without its `!`."""
        return f"/{'/'.join(self.segments)}{self.ending}"

    def from_root(self, folder: str) -> str:
        """Rewrites a pattern of a folder's ignore file as a line for the root's ignore file."""
        if not folder:
            return self.text
        return f"{self.sign}/{escape(folder)}{self.glob[1:]}"


def numbered_lines(text: str) -> Iterator[NumberedLine]:
    return enumerate((line.removesuffix("\r") for line in text.split("\n")), start=1)


def parse_patterns(lines: Iterable[NumberedLine], dialect: Dialect) -> list[Pattern]:
    patterns: list[Pattern] = []
    for position, (number, line) in enumerate(lines):
        text = trim(line, dialect)
        if not text or text[0] == "#":
            continue
        shown = CONCEALED if dialect.conceals else text
        if dialect.to_git_syntax is None:
            patterns.append(Pattern(number, shown, text, position))
        else:
            patterns += (
                Pattern(number, shown, trim(meant, dialect), position)
                for meant in dialect.to_git_syntax(line)
            )
        if len(patterns) - position > limits.IGNORE_FILE_LINES:
            raise TooManyPatternsError
    return patterns


def trim(line: str, dialect: Dialect) -> str:
    if not dialect.unicode and "\0" in line:
        line = line.partition("\0")[0]
    if dialect.trims:
        # For JavaScript, U+FEFF is white space too.
        line = line.lstrip().lstrip("\ufeff")
    trimmed = line.rstrip(None if dialect.trims else " ")
    # After an odd number of backslashes, the first space is escaped.
    if trimmed != line and (len(trimmed) - len(trimmed.rstrip("\\"))) % 2:
        return line[: len(trimmed) + 1]
    return trimmed


def _segments(body: str) -> tuple[str, ...]:
    try:
        parts = _split_with_care(body) if "[" in body or "\\" in body else body.split("/")
    except BrokenGlobError:
        return ()
    if "/" not in body:
        return (ANY_FOLDERS, "*" if body == ANY_FOLDERS else body) if body else ()
    if body.startswith("/"):
        del parts[0]
    if "" in parts:
        return ()
    segments: list[str] = []
    for part in parts:
        if not part.startswith("**") or part.strip("*"):
            segments.append(part)
        elif segments[-1:] != [ANY_FOLDERS]:
            segments.append(ANY_FOLDERS)
    # A final `**` is everything inside a folder, and not the folder itself.
    return (*segments, "*") if segments[-1] == ANY_FOLDERS else tuple(segments)


def _split_with_care(body: str) -> list[str]:
    """Split at slashes, escaped ones too, but not inside brackets."""
    parts = [""]
    for token, spelling in tokenize(body):
        if token != "/":
            parts[-1] += spelling
            continue
        if spelling != "/" and parts[-1].startswith("**") and not parts[-1].strip("*"):
            # Before an escaped slash, `**` stands for one folder or more.
            parts.append("*")
        parts.append("")
    return parts
