"""Reading the settings of a hook manager, which may have any shape."""

from typing import Any


def parse_yaml(text: str) -> Any:
    """A YAML document, or None if the text is not one."""
    import yaml

    try:
        return yaml.safe_load(text)
    except Exception:
        # A bad tag, such as `!!bool maybe`, raises one of Python's own errors.
        return None


def text_of(value: Any) -> str:
    """A string or a number as text. Empty for anything else, which YAML's aliases can make huge."""
    return str(value) if isinstance(value, str | int | float) else ""
