"""Which of the detector's keys are masked. A mask on a harmless word would hide it in every output."""

import re
from collections.abc import Iterator, Mapping

from seeit.secrets.guard.masks import Hidden
from seeit.secrets.guesses import guesses_in
from seeit.secrets.key import Key
from seeit.secrets.keys import keys_in
from seeit.secrets.origins import Origin, has_samples
from seeit.secrets.randomness import is_random
from seeit.secrets.roles import may_name_a_secret
from seeit.secrets.tokens import PRIVATE_KEY, tokens_in
from seeit.secrets.values import is_placeholder, is_strong, kind_of_value

_SHORTEST_NUMBER = 8
_HEADER = r"-----BEGIN[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
_LONGEST_PRIVATE_KEY = 16 * 1024
# In JSON, the `n` of an escaped line break is no part of the line.
_BODY_LINE = r"(?<!\\)[A-Za-z0-9][A-Za-z0-9+/]{15,}={0,2}"
# The last line may be short. What follows it is the start of the footer's line.
_LAST_LINE = r"(?<!\\)([A-Za-z0-9][A-Za-z0-9+/]{1,14}={0,2})((?:\r?\n|(?:\\r)?\\n).*)\Z"
_DIFF = r"diff --git a/(?P<path>\S+) b/(?P=path)\n(?:(?:index|new file|deleted file) .*\n|[-+@ \\].*\n)++"
# Between two lines there may be a file's name and a line's number, or the fields of an encrypted key.
_LONGEST_GAP = 250


def to_mask(key: Key, *, is_in_a_secret_file: bool) -> Iterator[Hidden]:
    """The forms in which a key of a file or a variable is masked. A weak or made-up key has none."""
    for sign in _signs_of(key, is_in_a_secret_file=is_in_a_secret_file):
        before, value, after = sign.rpartition(key.value) if key.value in sign else ("", sign, "")
        yield Hidden(value, key.name, key.kind, before=before, after=after)


def _signs_of(key: Key, *, is_in_a_secret_file: bool) -> tuple[str, ...]:
    if key.kind == PRIVATE_KEY:
        # Its signs leave out the first line, which holds most of a short key.
        lines = filter(None, [key.value.partition(key.signs[0])[0], *key.signs])
        return tuple(lines) if key.is_certain or is_in_a_secret_file else ()
    if key.is_certain:
        return key.signs
    kind = kind_of_value(key.value)
    if is_made_up(key) and not (is_in_a_secret_file and kind == "random"):
        return ()
    # A secret file holds settings too. Under a name that says nothing, only the value can tell.
    is_named = key.kind != "a secret" or may_name_a_secret(key.name)
    if kind in ("random", "identifier") or is_strong(key.value) or (is_named and kind == "chosen"):
        return () if key.is_weak else (key.value, *key.signs[1:])
    # Elsewhere, plain words under such a name are mostly a caption or its translation.
    is_a_long_number = kind == "number" and len(key.value) >= _SHORTEST_NUMBER
    return key.signs if is_in_a_secret_file and is_named and (is_a_long_number or not key.is_weak) else ()


def is_made_up(key: Key) -> bool:
    """A private key is less than certain only if its name or its file calls it a sample."""
    return key.confidence in ("sample", "doubtful") or (key.kind == PRIVATE_KEY and not key.is_certain)


def in_variables(variables: Mapping[str, str]) -> Iterator[Hidden]:
    """The keys in exported variables. A token among them is found in the output, by its shape."""
    for name, value in variables.items():
        for key in keys_in(f"{name}={value}", Origin(), [guesses_in]):
            yield from to_mask(key._replace(name=name), is_in_a_secret_file=True)


def by_their_shape(text: str) -> Iterator[Hidden]:
    """The private keys and providers' tokens in a text."""
    own = without_the_diffs_of_samples(text) if "PRIVATE KEY" in text else ""
    for header in re.finditer(_HEADER, own):
        yield from _private_key_after(own[header.end() : header.end() + _LONGEST_PRIVATE_KEY])
    for key in keys_in(text, Origin(), [tokens_in]):
        # A private key's value is its lines joined, which is in the text only if it has one line.
        if not is_made_up(key) and key.value in (own if own and key.kind == PRIVATE_KEY else text):
            yield Hidden(key.value, key.name, key.kind)


def _private_key_after(text: str) -> Iterator[Hidden]:
    """The lines that follow a header. The scanner knows only a whole key, and output often has a part.

    Each line gets a mask of its own, so that the lines after the key keep their numbers.
    """
    body, dashes, rest = text.partition("-----")
    end = 0
    for line in re.finditer(_BODY_LINE, body):
        if line.start() - end > _LONGEST_GAP:
            return
        if is_random(line[0]) and not is_placeholder(line[0]):
            yield Hidden(line[0], "", PRIVATE_KEY)
            end = line.end()
    if end and rest.startswith("END") and (last := re.search(_LAST_LINE, body[end:])):
        yield Hidden(last[1], "", PRIVATE_KEY, after=last[2] + dashes)


def by_their_name(text: str, *, only_strong: bool) -> Iterator[Hidden]:
    """The passwords and keys that a text itself names. In source code, most plain ones are made up."""
    for key in keys_in(text, Origin(), [guesses_in]):
        if not only_strong or kind_of_value(key.value) == "random" or is_strong(key.value):
            yield from to_mask(key, is_in_a_secret_file=False)


def without_the_diffs_of_samples(text: str) -> str:
    """A text without the changes to tests and examples, whose old keys are as made up as today's."""
    return re.sub(_DIFF, lambda diff: "" if has_samples(diff["path"]) else diff[0], text)
