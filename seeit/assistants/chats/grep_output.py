"""The files and lines in grep's own output."""

import re

LONGEST_PATH = 1024
_COMPLAINT = re.compile(
    r"(?i): (?:operation not permitted|permission denied|no such file|is a directory|binary file)"
)


def grep_hits(output: str, *, headings: bool) -> dict[str, list[tuple[int, int]]]:
    """File text can look like a path, so each is a guess. With `headings`, a name may stand alone."""
    hits: dict[str, list[tuple[int, int]]] = {}
    heading = ""
    for line in output.split("\n"):
        line = line[:LONGEST_PATH].strip()
        if heading and (numbered := re.match(r"(\d{1,9})[:|-]", line)):
            hits.setdefault(heading, []).append((int(numbered[1]),) * 2)
        elif prefixed := re.match(r"((?:\w:)?[^:]+):(?:(\d{1,9}):)?", line):
            if not _COMPLAINT.match(line, len(prefixed[1])):
                hits.setdefault(prefixed[1], []).extend([(int(prefixed[2]),) * 2] if prefixed[2] else [])
        elif headings and line != "--":
            heading = line
    return hits


def complains_of(output: str, path: str) -> bool:
    """Whether a program said that it could not read a path."""
    if f"{path}:" not in output and f"{path}'" not in output:
        return False
    said = re.finditer(
        rf"(?m)^(?:\S+: )?(?:can(?:'t|not) \w+ )?'?{re.escape(path)}'?(?: for reading)?(?=:)", output
    )
    return any(_COMPLAINT.match(output, each.end()) for each in said)
