"""How other tools read a line, restated in git's syntax. Each is a `Dialect.restate`."""

import re

_MOST_ALTERNATIVES = 64


def expand_braces(line: str) -> list[str]:
    """ripgrep reads `*.{js,ts}` as two patterns."""
    lines = [line]
    while "{" in line and (group := re.search(r"(?<!\\)\{([^{}]*,[^{}]*)\}", lines[0])):
        choices = group[1].split(",")
        if len(lines) * len(choices) > _MOST_ALTERNATIVES:
            return [line]
        lines = [each.replace(group[0], choice, 1) for each in lines for choice in choices]
    return lines


def as_if_folders(line: str) -> list[str]:
    """A path that is retried with a final `/` also matches the patterns meant for folders."""
    return [line.rstrip().removesuffix("/") if line.rstrip().endswith("/") else line]


def with_npm_quirks(line: str) -> list[str]:
    """Where the npm package `ignore` 7.0.5 departs from git."""
    if not ("[" in line or "**" in line or line.endswith((" ", "\t", "!"))):
        return [line]
    sign = "!" if line.lstrip().startswith("!") else ""
    body = line.lstrip().removeprefix(sign)
    if not body.strip():
        return ["!*"]
    if body != body.rstrip() and body.rstrip().endswith("/") and body.count("/") == 1:
        body = f"/{body}"
    # It knows neither negated brackets nor POSIX classes: their characters are ordinary members.
    body = re.sub(r"(?<!\\)\[([!^])", r"[\\\1", body)
    body = re.sub(r"\[:(\w+):\]", r"\\[:\1:]", body)
    if body.rstrip() == "/**":
        body = "/*"
    if body.startswith("**/**/"):
        body = "**/*/" + body.removeprefix("**/**/")
    if body.rstrip().endswith("/**/"):
        return [sign + body, f"{sign}/{body.rstrip().removesuffix('**/').lstrip('/')}"]
    return [line] if sign + body == line.lstrip() else [sign + body]
