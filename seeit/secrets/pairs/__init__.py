"""Finding names and their values in a text. It is the first of three steps; `guesses.py` has the others."""

from collections.abc import Iterator

from seeit.secrets.origins import Origin
from seeit.secrets.pairs.addresses import address_pairs
from seeit.secrets.pairs.arguments import call_pairs, command_pairs
from seeit.secrets.pairs.named import every_setting, named_pairs
from seeit.secrets.pairs.record import Pair
from seeit.secrets.pairs.stores import kubernetes_pairs, password_file_pairs
from seeit.secrets.pairs.tables import table_pairs
from seeit.secrets.starts import Text


def pairs_in(string: str, origin: Origin) -> Iterator[Pair]:
    """The pairs that may hold a secret. Where two overlap, the earlier one is the more exact."""
    text = Text(string)
    yield from address_pairs(text)
    yield from named_pairs(text, is_code=origin.is_code)
    yield from command_pairs(text)
    if not origin.is_only_data:
        yield from call_pairs(text)
    yield from table_pairs(text, origin)
    if not origin.is_code:
        yield from kubernetes_pairs(text)
    if origin.is_secret_file:
        yield from password_file_pairs(text)
        yield from every_setting(text)
