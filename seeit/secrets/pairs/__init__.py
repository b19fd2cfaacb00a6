"""Finding names and their values in a text. It is the first of three steps; `guesses.py` has the others.

Each reader starts at a place that `hints.py` knows. A reader with a new kind of start must add it there.
"""

from collections.abc import Iterator

from seeit.core.names import extension_of
from seeit.secrets.hints import Text
from seeit.secrets.origins import Origin
from seeit.secrets.pairs.addresses import address_pairs
from seeit.secrets.pairs.arguments import call_pairs, command_pairs
from seeit.secrets.pairs.named import every_setting, named_pairs
from seeit.secrets.pairs.record import Pair
from seeit.secrets.pairs.stores import kubernetes_pairs, password_file_pairs
from seeit.secrets.pairs.tables import csv_pairs, markdown_pairs, sql_pairs

_ONLY_DATA = ("json", "yaml", "yml", "lock", "csv", "tsv", "svg")


def pairs_in(string: str, origin: Origin) -> Iterator[Pair]:
    """The pairs that may hold a secret. Where two overlap, the earlier one is the more exact."""
    text = Text(string)
    yield from address_pairs(text)
    yield from named_pairs(text, is_code=origin.is_code)
    yield from command_pairs(text)
    if extension_of(origin.file_name) not in _ONLY_DATA:
        yield from call_pairs(text)
        yield from sql_pairs(text)
    if origin.first_lines:
        yield from csv_pairs(text, origin.first_lines)
    if not origin.is_code:
        yield from markdown_pairs(text)
        yield from kubernetes_pairs(text)
    if origin.is_secret_file:
        yield from password_file_pairs(text)
        yield from every_setting(text)
