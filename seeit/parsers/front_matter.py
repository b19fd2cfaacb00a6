"""The front matter of a rule file. It is often not valid YAML (`globs: *.ts`), so no YAML parser will do."""

import re


def parse_front_matter(text: str) -> dict[str, str] | None:
    """Each key's value, with the items of a block list joined by commas. None if there is no front matter."""
    first, *lines = text.splitlines() or [""]
    if first.strip() != "---":
        return None
    values: dict[str, str] = {}
    key = ""
    for line in lines:
        if line.strip() == "---":
            return values
        if entry := re.match(r"([A-Za-z][\w-]*)[ \t]*:(.*)", line):
            key = entry[1]
            values[key] = entry[2].strip()
        elif key and line.strip() and not line.lstrip().startswith("#"):
            values[key] += "," + line.strip().removeprefix("- ")
    return None


def is_true(value: str) -> bool:
    return value.partition("#")[0].strip().strip("\"'").lower() == "true"


def globs_in(value: str) -> list[str]:
    """Comma-separated globs, quoted or not, in brackets or not. A comma inside braces separates nothing."""
    if re.fullmatch(r"\[[^\]]*\]|\[\s*[\"'].*\]", value):
        value = value[1:-1]
    globs = (glob.strip().strip("\"'").strip() for glob in re.findall(r"(?:\{[^{}]*+\}|[^,])+", value))
    return [glob for glob in globs if glob and glob != "null"]
