"""Kubernetes Secrets and password files. They are made to hold secrets, and so need no telling name."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from seeit.secrets.pairs.record import Pair, Text

if TYPE_CHECKING:
    from yaml import Node

KUBERNETES = "a Kubernetes Secret"
_BETWEEN_DOCUMENTS = "\n---"
_KIND_SECRET = r"""kind(?<![^\n"]kind)"?: *["']?Secret\b"""
_WITHOUT_A_NAME = r"""(?mx)
      (?: ^[ \t]* | \b(?:login|machine)[ ]\S+[ ] ) password [ \t]+ (?![=:]) (\S+)   # .netrc
    | ^ (?:[^:\s]++:){4} (\S+)                                                      # .pgpass
    | \A \s*+ ([^\s=:]++ =*+) \s*+ \Z                                               # one value"""


def is_kubernetes_secret(text: str) -> bool:
    return re.search(_KIND_SECRET, text) is not None


def kubernetes_pairs(text: Text) -> Iterator[Pair]:
    """The entries of each Secret. A template that is not valid YAML is left to the other readers."""
    if not is_kubernetes_secret(text.text):
        return
    import yaml

    end = 0
    for document in text.text.split(_BETWEEN_DOCUMENTS):
        first, end = end, end + len(document) + len(_BETWEEN_DOCUMENTS)
        if not is_kubernetes_secret(document):
            continue
        try:
            fields = _fields(yaml.compose(document, yaml.SafeLoader))
        except (yaml.YAMLError, RecursionError, OverflowError, ValueError):
            continue
        for name, node in (_fields(fields.get("data")) | _fields(fields.get("stringData"))).items():
            if isinstance(node.value, str) and "\n" not in node.value.strip():
                value = node.value.strip()
                start = first + max(document.find(value, node.start_mark.index), 0)
                yield Pair(name, value, start, f"{name}: {value}", place=KUBERNETES)


def _fields(node: "Node | None") -> dict[str, "Node"]:
    if node is None or node.tag != "tag:yaml.org,2002:map" or not isinstance(node.value, list):
        return {}
    return {str(name.value): value for name, value in node.value}


def password_file_pairs(text: Text) -> Iterator[Pair]:
    for hit in re.finditer(_WITHOUT_A_NAME, text.text):
        group = hit.lastindex or 0
        yield Pair("password", hit[group], hit.start(group), hit[0].strip(), place="a file")
