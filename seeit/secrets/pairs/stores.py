"""Kubernetes Secrets and password files. They are made to hold secrets, and so need no telling name."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.named import every_setting
from seeit.secrets.pairs.record import Pair
from seeit.secrets.starts import Text

KUBERNETES = "a Kubernetes Secret"
_BETWEEN_DOCUMENTS = "\n---"
# The look-behind comes second, because a regex is quick only if it starts with plain text.
_KIND_SECRET = r"""kind(?<![^\n"]kind)"?: *["']?Secret\b"""
# The entries under `data:`, in a block of YAML or in braces.
_DATA = r"""(?mx)
      ^ ([ \t]*+) (?:data|stringData): [ \t\r]*+ \n (?P<block> (?: \1[ \t].*+\n? | [ \t\r]*+\n )++ )
    | \b (?:data|stringData) "?: [ ]*+ \{ (?P<braces> [^{}]*+ ) \}"""
_WITHOUT_A_NAME = r"""(?mx)
      (?: ^[ \t]* | \b(?:login|machine)[ ]\S+[ ] ) password [ \t]+ (?![=:]) (\S+)   # .netrc
    | ^ (?:[^:\s]++:){4} (\S+)                                                      # .pgpass
    | \A \s*+ ([^\s=:]++ =*+) \s*+ \Z                                               # one value"""


def is_kubernetes_secret(text: str) -> bool:
    return re.search(_KIND_SECRET, text) is not None


def kubernetes_pairs(text: Text) -> Iterator[Pair]:
    """The entries of each Secret. It may be in a template or in Markdown, and so need not be valid YAML."""
    if not is_kubernetes_secret(text.text):
        return
    start = 0
    for document in text.text.split(_BETWEEN_DOCUMENTS):
        if is_kubernetes_secret(document):
            for data in re.finditer(_DATA, document):
                entries = data.lastgroup or 0
                for pair in every_setting(Text(data[entries])):
                    yield pair._replace(start=start + data.start(entries) + pair.start, place=KUBERNETES)
        start += len(document) + len(_BETWEEN_DOCUMENTS)


def password_file_pairs(text: Text) -> Iterator[Pair]:
    for hit in re.finditer(_WITHOUT_A_NAME, text.text):
        group = hit.lastindex or 0
        yield Pair("password", hit[group], hit.start(group), hit[0].strip(), place="a file")
