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


def table_at(value: Any, *keys: str) -> dict[str, Any]:
    """The table that some keys lead to. Empty if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def text_of(value: Any) -> str:
    """A string or a number as text. Empty for anything else, which YAML's aliases can make huge."""
    return str(value) if isinstance(value, str | int | float) else ""


def list_at(table: Any, key: str) -> list[Any]:
    value = table_at(table).get(key)
    return value if isinstance(value, list) else []
