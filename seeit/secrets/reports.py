"""The files that a secret scanner reports: its SARIF, or one path on each line. Only the paths are kept."""

import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from seeit.core.errors import SeeitError
from seeit.core.files import cause_of
from seeit.core.records import field, items, number, parse_record, text
from seeit.core.text import decode
from seeit.core.tree import is_outside
from seeit.core.typed_paths import given_path, read_path_list, tidy
from seeit.core.words import counted
from seeit.core.workspace import Workspace


def read_secret_list(workspace: Workspace, file: str) -> frozenset[str]:
    try:
        # It may well be a pipe, as from `<(scanner)`.
        with open(given_path(file, workspace.environment), "rb") as stream:
            data = stream.read()
    except OSError as error:
        raise SeeitError(f"cannot read {file}: {cause_of(error)}") from None
    return labels_in(data, file, workspace)


def labels_in(data: bytes, file: str, workspace: Workspace) -> frozenset[str]:
    """The files in a report. An entry that names no file is counted, not shown, as it may be a secret."""
    content = decode(data).lstrip()
    document = parse_record(content)
    if isinstance(field(document, "runs"), list):
        entries = list(_locations(document))
    elif document is not None or content.startswith("{"):
        raise SeeitError(f"{file} is not valid SARIF, nor a list of paths: have the scanner write SARIF")
    else:
        lines = read_path_list(data, verbatim="\0" in content)
        entries = [line for line in lines if not line.startswith("# ")]
    entries = list(dict.fromkeys(entries))
    if not content:
        workspace.add_notice(f"{file} is empty: the scanner found nothing, or did not run")
    bases = [workspace.environment.cwd, workspace.root]
    bases += [workspace.repository.top] if workspace.repository else []
    readings = [[_label(entry, base, workspace) for entry in entries] for base in set(bases)]
    # The paths start where most of them name a file. If two folders do as well, both count.
    missing = min(reading.count(None) for reading in readings)
    if missing and missing == len(entries) and document is None:
        raise SeeitError(f"no line of {file} names a file in {workspace.root}")
    if missing:
        paths = counted(missing, "path")
        workspace.add_notice(f"left out: {paths} in {file} with no such file in {workspace.root}")
    best = (reading for reading in readings if reading.count(None) == missing)
    return frozenset(label for reading in best for label in reading if label)


def _locations(log: Any) -> Iterator[str]:
    for run in items(log, "runs"):
        artifacts = dict(enumerate(items(run, "artifacts")))
        for result in items(run, "results"):
            statuses = {text(suppression, "status") for suppression in items(result, "suppressions")}
            if statuses & {"", "accepted"} or text(result, "kind") in ("pass", "notApplicable"):
                continue
            for location in items(result, "locations"):
                place = field(location, "physicalLocation", "artifactLocation")
                artifact = artifacts.get(number(place, "index") or 0)
                uri = text(place, "uri") or text(artifact, "location", "uri")
                base = text(run, "originalUriBaseIds", text(place, "uriBaseId"), "uri")
                yield uri if "://" in uri or not base else base.rstrip("/") + "/" + uri


def _label(entry: str, base: str, workspace: Workspace) -> str | None:
    """An entry's file. The scanner may have percent-encoded the path, or run under another root."""
    if "\0" in entry or not entry.strip():
        return None
    decoded = unquote(entry, errors="surrogateescape")
    spellings = [tidy(path, workspace.environment, workspace.root) for path in (entry, decoded)]
    for path in list(filter(os.path.isabs, spellings)):
        names = path.replace(os.sep, "/").split("/")
        spellings += ("/".join(names[start:]) for start in range(1, len(names)))
    for path in spellings:
        if "\0" in path:
            continue
        label = workspace.label(os.path.realpath(os.path.normpath(os.path.join(base, path))))
        if not is_outside(label) and label and (kind := workspace.disk.kind(label)):
            return f"{label}/" if kind == "folder" else label
    return None
