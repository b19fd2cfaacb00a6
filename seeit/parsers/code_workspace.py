"""The `.code-workspace` file of a window with several folders."""

import os

from seeit.parsers.jsonc import parse_object
from seeit.parsers.records import first_text, items
from seeit.workspace.files import read_file
from seeit.workspace.local_paths import from_uri
from seeit.workspace.text import decode


def folders_listed_in(file: str) -> list[str]:
    """Raises `UnreadableError`."""
    listed = items(parse_object(decode(read_file(file) or b""), lenient=True), "folders")
    paths = filter(None, (first_text(folder, "uri", "path").replace("\0", "") for folder in listed))
    return [
        from_uri(path) if "://" in path else os.path.join(os.path.dirname(file), path.replace("\\", "/"))
        for path in paths
    ]
