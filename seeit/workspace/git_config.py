"""The syntax of git's configuration files.

GitPython's reader would triple the time of a one-file answer, and git itself may not be installed.
"""

from collections.abc import Iterator

from seeit.workspace.files import UnreadableError

_ESCAPES = {"n": "\n", "t": "\t", "b": "\b", '"': '"', "\\": "\\", "\n": ""}


def parse_git_config(text: str) -> Iterator[tuple[str, str]]:
    """Each `section.subsection.key` with its value. Only the subsection keeps its letter case."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n") + "\n"
    section, position = "", 0
    while position < len(text):
        character = text[position]
        if character.isspace():
            position += 1
        elif character in "#;":
            position = text.index("\n", position)
        elif character == "[":
            section, position = _section(text, position)
        else:
            key, value, position = _entry(text, position)
            yield f"{section}.{key}", value


def _section(text: str, start: int) -> tuple[str, int]:
    line = text[start + 1 : text.index("\n", start)]
    name, quote, _ = line.partition("]")[0].partition('"')
    close = line.find('"]', len(name) + 1) if quote else line.find("]")
    if close < 0:
        raise _malformed(text, start)
    subsection = "." + line[len(name) + 1 : close].replace('\\"', '"').replace("\\\\", "\\") if quote else ""
    return name.strip().lower() + subsection, start + close + len(quote) + 2


def _entry(text: str, start: int) -> tuple[str, str, int]:
    end = text.index("\n", start)
    key, equals, _ = text[start:end].partition("#")[0].partition(";")[0].partition("=")
    if not key.strip().replace("-", "").isalnum():
        raise _malformed(text, start)
    value, end = _value(text, start + len(key) + 1) if equals else ("true", end)
    return key.strip().lower(), value, end


def _value(text: str, position: int) -> tuple[str, int]:
    value, blanks, quoted = "", "", False
    while position < len(text) and (character := text[position]) != "\n":
        if not quoted and character in "#;":
            return value, text.index("\n", position)
        if not quoted and character in " \t":
            blanks += character if value else ""
        else:
            value, blanks = value + blanks, ""
            if character == '"':
                quoted = not quoted
            elif character != "\\":
                value += character
            elif text[position + 1] in _ESCAPES:
                position += 1
                value += _ESCAPES[text[position]]
            else:
                raise _malformed(text, position)
        position += 1
    if quoted:
        raise _malformed(text, position)
    return value, position


def _malformed(text: str, position: int) -> UnreadableError:
    line = text.count("\n", 0, position) + 1
    return UnreadableError(f"line {line} is not valid git configuration")
