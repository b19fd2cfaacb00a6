"""What a prompt gives an agent to search for."""

import re
from typing import NamedTuple

from seeit.chats.mentions import without_mentions

_QUOTED = r"""`([^`\n]+)`|["\u201c]([^"\u201d\n]+)["\u201d]|(?<!\w)'([^'\n]+)'(?!\w)"""
_UNSPACED = r"\u2e80-\ud7ff\uf900-\uffef"
_STOP_WORDS = """
    about add after again all also and any are because been before being bug but can change check code could
    did does doing done each explain file files find fix for from function get give had has have help her here
    him his how into its just let like look make may more most need new not now off one only other our out
    over please same see she should show some such tell than that the their them then there these they
    this those too update use using very want was way were what when where which while who why will
    with work works would you your
"""


class Terms(NamedTuple):
    """`exact` holds symbols and quoted strings; `plain` holds the other words, in lower case."""

    exact: tuple[str, ...]
    plain: tuple[str, ...]


def spaced(text: str) -> str:
    """With spaces around Chinese, Japanese and Korean, which a symbol may touch."""
    return re.sub(f"[{_UNSPACED}]+", r" \g<0> ", text)


def terms_in(prompt: str) -> Terms:
    text = without_mentions(prompt)
    exact = ["".join(groups).strip().removesuffix("()") for groups in re.findall(_QUOTED, text)]
    plain = []
    for dotted, call in re.findall(r"(\w+(?:(?:\.|::)\w+)*)(\(?)", spaced(re.sub(_QUOTED, " ", text))):
        words = re.split(r"\.|::", dotted)
        if len(words) > 1 and min(map(len, words)) > 1 and not dotted[0].isdigit():
            exact.append(dotted)
        for word in words:
            if _is_symbol(word) or (call and word == words[-1]):
                exact.append(word)
            elif word.isalpha() and (len(word) > 2 or re.fullmatch(f"[{_UNSPACED}]{{2}}", word)):
                plain.append(word.lower())
    stop_words = _STOP_WORDS.split()
    return Terms(
        tuple(dict.fromkeys(filter(None, exact))),
        tuple(dict.fromkeys(word for word in plain if word not in stop_words)),
    )


def _is_symbol(word: str) -> bool:
    """snake_case, camelCase, CAPITALS, or letters with digits: no one writes prose that way."""
    if word[0].isdigit() or len(word) < 3 or word.lower() in _STOP_WORDS.split():
        return False
    return not word.isalpha() or word[1:] != word[1:].lower()
