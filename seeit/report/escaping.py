"""Names and patterns come from an untrusted repository, and must stay text wherever they are shown."""

from seeit.secrets.keys import without_keys


def printable(text: str) -> str:
    """Control characters, direction marks and bytes that are not UTF-8, as visible escapes.

    All output but JSON passes through here, so this is also where keys are taken out of it.
    """
    text = without_keys(text)
    return (
        text
        if text.isprintable()
        else "".join(each if each.isprintable() else _escape(each) for each in text)
    )


def _escape(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"
    return character.encode("unicode_escape").decode()


def inert_in_logs(line: str) -> str:
    """A GitHub runner obeys a line that starts with `::`, and `##[` anywhere."""
    if line.lstrip().startswith("::"):
        line = line.replace("::", "\\x3a:", 1)
    return inert_within_a_line(line)


def inert_within_a_line(text: str) -> str:
    return text.replace("##[", "#\\x23[")
