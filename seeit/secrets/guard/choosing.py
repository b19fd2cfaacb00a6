"""Which of the detector's keys are masked. A mask on a harmless word would hide it in every output."""

import base64
import re
from collections.abc import Iterator, Mapping
from itertools import filterfalse

from seeit.secrets.guard.masks import Hidden
from seeit.secrets.guesses import guesses_in
from seeit.secrets.harmless import unexplained_words
from seeit.secrets.key import Key
from seeit.secrets.keys import is_allowed, keys_in
from seeit.secrets.origins import Origin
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
_BASIC_LOGIN = r"(?i)\bbasic ((?:[a-z0-9+/]{4}){3,}(?:[a-z0-9+/]{2}==|[a-z0-9+/]{3}=)?)"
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
    is_telling = kind == "identifier" or _is_unmistakable(key.value)
    if not key.is_weak and (is_telling or (is_named and (kind == "chosen" or is_strong(key.value)))):
        return (key.value, *key.signs[1:], *_parts_of(key.value))
    if parts := _parts_of(key.value):
        return parts
    # Elsewhere, plain words under such a name are mostly a caption or its translation.
    is_a_long_number = kind == "number" and len(key.value) >= _SHORTEST_NUMBER
    return key.signs if is_in_a_secret_file and is_named and (is_a_long_number or not key.is_weak) else ()


def _parts_of(value: str) -> tuple[str, ...]:
    """The keys inside a value: in a list of them, in a login, or in the address of a webhook."""
    parts = re.split("[/?&=]" if "://" in value else "[,;:]", value)
    return tuple(filter(_may_stand_alone, parts)) if len(parts) > 1 else ()


def is_made_up(key: Key) -> bool:
    """A private key is less than certain only if its name or its file calls it a sample."""
    return key.confidence in ("sample", "doubtful") or (key.kind == PRIVATE_KEY and not key.is_certain)


def in_variables(variables: Mapping[str, str]) -> Iterator[Hidden]:
    """The keys in exported variables. A token among them is found in the output, by its shape."""
    for name, value in variables.items():
        for key in keys_in(f"{name}={value}", Origin(), [guesses_in]):
            yield from to_mask(key._replace(name=name), is_in_a_secret_file=True)


def by_their_shape(text: str, own: str) -> Iterator[Hidden]:
    """The providers' tokens in a text, and the private keys in the part of it that is not a sample."""
    for header in re.finditer(_HEADER, own):
        yield from _private_key_after(own[header.end() : header.end() + _LONGEST_PRIVATE_KEY])
    for key in keys_in(text, Origin(), [tokens_in]):
        # A private key's value is its lines joined, which is in the text only if it has one line.
        if not is_made_up(key) and key.value in (own if key.kind == PRIVATE_KEY else text):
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


def by_their_name(text: str, *, is_typed: bool) -> Iterator[Hidden]:
    """The passwords and keys that a text itself names. In output, most plain ones are code or made up."""
    for key in keys_in(text, Origin(), [guesses_in]):
        is_a_setting = key.name.isupper() or key.kind.endswith("in a URL")
        if _is_unmistakable(key.value) or (is_typed and is_strong(key.value)):
            # In a prompt, a password in a sentence is seldom an example.
            yield from to_mask(
                key._replace(confidence="guess") if is_typed else key, is_in_a_secret_file=False
            )
        elif is_typed or (is_a_setting and is_strong(key.value)):
            yield from to_mask(key, is_in_a_secret_file=False)
    for encoded in re.findall(_BASIC_LOGIN, text):
        login = base64.b64decode(encoded).decode("latin-1")
        if login.isprintable() and ":" in login and any(map(_may_stand_alone, login.split(":", 1))):
            yield Hidden(encoded, "", "a login")


def unexplained_in(text: str) -> Iterator[Hidden]:
    """The random words of a secret file that no name explains, as in a comment or on a second line."""
    words = unexplained_words("\n".join(filterfalse(is_allowed, text.split("\n"))))
    return (Hidden(word, "", "a secret") for word in words if _is_unmistakable(word))


def _is_unmistakable(value: str) -> bool:
    """Whether a value is no name in any program, as `oauth2Client` and `App.V2Mailer` are."""
    return kind_of_value(value) == "random" or (
        is_strong(value) and re.search(r"\w[!@#$%^&]", value) is not None
    )


def _may_stand_alone(value: str) -> bool:
    return kind_of_value(value) == "random" or (kind_of_value(value) == "chosen" and is_strong(value))
