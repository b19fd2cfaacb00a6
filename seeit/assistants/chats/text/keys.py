"""Finding keys in a chat: those that a project's files hold, and any others by their shape or their name."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seeit.assistants.chats.chat import Chat
from seeit.assistants.chats.events import OtherText, SentText, UnsentText
from seeit.assistants.chats.text.masks import mask_of, masks_with_a_note
from seeit.assistants.chats.text.needles import Needle, NeedleIndex, as_printed
from seeit.core.records import strings_in
from seeit.core.text import as_text, line_at
from seeit.secrets.guesses import guesses_in
from seeit.secrets.key import Key
from seeit.secrets.keys import Search, is_allowed, keys_in, windows_of
from seeit.secrets.origins import Origin, has_samples
from seeit.secrets.tokens import tokens_in

# In a file that the model read, or on a web page, a password is mostly an example.
_FROM_THE_USERS_MACHINE = ("terminal", "paste", "mcp")
# Up to this many signs, a search for each is quicker than cutting the text into words.
_FEW = 60


class KeyPlace(NamedTuple):
    key: Key
    line: int
    # Its line has an allow-comment.
    is_allowed: bool


class KeyIndex:
    """Tells which of some keys a text holds."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self.by_value = {key.value: key for key in keys}
        self._by_sign = {sign: key for key in self.by_value.values() for sign in key.signs}
        needles = (Needle(sign, is_strong=True) for sign in self._by_sign)
        self._index = NeedleIndex(needles) if len(self._by_sign) > _FEW else None

    def found_in(self, text: str) -> list[Key]:
        signs = sorted(hit.text for hit in self._index.found_in(text)) if self._index else self._by_sign
        return list(dict.fromkeys(self._by_sign[sign] for sign in signs if sign in text))

    def places_in(self, pieces: Iterable[str]) -> list[KeyPlace]:
        """Where each key first stands in a text that may be huge."""
        places: dict[Key, KeyPlace] = {}
        for text, _, _, lines_before in windows_of(pieces):
            for key in self.found_in(text):
                if key not in places:
                    start = max(map(text.find, key.signs))
                    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
                    places[key] = KeyPlace(key, lines_before + line_at(text, start), is_allowed(line))
        return list(places.values())

    def stored_in(self, chat: Chat) -> list[Key]:
        """The keys that the store has anywhere in a chat, whether or not they were sent."""
        return list(dict.fromkeys(key for text in _stored_text(chat) for key in self.found_in(text)))

    def same_as(self, key: Key) -> Key:
        """The indexed key that equals or contains `key`. If there is none, returns `key` itself."""
        if key.value in self.by_value:
            return self.by_value[key.value]
        return next(iter(self.found_in(" ".join([key.value, *key.signs]))), key)


class KeyWatch:
    """Finds the keys in one chat. `stored` are all the keys in its store, even those that were not sent."""

    def __init__(self, known: KeyIndex) -> None:
        self._known = self._sought = known
        self._has_seen_all_text = False
        self.stored: dict[str, Key] = {}
        # By a key's value: how often the store has it, and how often in text that was not sent.
        self._times_stored: Counter[str] = Counter()
        self._times_unsent: Counter[str] = Counter()
        self._masks: set[str] = set()
        self._was_stopped = False

    def search_the_store(self, chat: Chat) -> list[Key]:
        """Fills and returns `stored`. Most chats hold no key, and one pass beats one for each message."""
        for text in _stored_text(chat):
            for key in (*self._known.found_in(text), *keys_in(text, Origin(), [tokens_in])):
                same = self._known.same_as(key)
                self.stored.setdefault(same.value, same)
            self._times_stored.update(self._times_in(text))
            self._masks |= masks_with_a_note(text)
            self._was_stopped |= "seeit's guard stopped this" in text
        if chat.is_stored_plainly:
            # JSON has other spellings for some characters.
            known = self._known.by_value.values()
            escaped = (key for key in known if any(json.dumps(sign)[1:-1] != sign for sign in key.signs))
            self._sought = KeyIndex([*self.stored.values(), *escaped])
            self._has_seen_all_text = True
        return list(self.stored.values())

    def _times_in(self, stored: str) -> dict[str, int]:
        return {value: sum(map(stored.count, key.signs)) for value, key in self.stored.items()}

    def note_unsent(self, unsent: UnsentText) -> None:
        if self.stored and self._has_seen_all_text:
            stored = json.dumps(unsent.content, ensure_ascii=False).encode(errors="replace")
            self._times_unsent.update(self._times_in(_plain(stored)))

    def was_never_sent(self, key: Key) -> bool:
        """Whether every copy of a key is in unsent text. One copy in any other place leaves a doubt."""
        return 0 < self._times_stored[key.value] == self._times_unsent[key.value]

    def kept_back(self) -> set[str]:
        """A mask for each key that the guard masked or stopped at least once."""
        stopped = filter(self.was_never_sent, self.stored.values()) if self._was_stopped else ()
        return self._masks.union(map(mask_of, stopped))

    def in_sent_text(self, sent: SentText, origin: Origin, *, may_hold_keys: bool) -> tuple[Key, ...]:
        is_about_examples = bool(sent.suggested) and all(has_samples(file.path) for file in sent.suggested)
        is_real = may_hold_keys or (sent.via in _FROM_THE_USERS_MACHINE and not is_about_examples)
        return self._keys_in(sent.text, origin, with_guesses=is_real)

    def in_other_text(self, other: OtherText, origin: Origin) -> tuple[Key, ...]:
        is_real = origin.is_secret_file or other.via in ("mention", "selection")
        if self._has_seen_all_text and not (self._sought.by_value or is_real):
            return ()
        text = "\n".join(string for _, string in strings_in(other.content))
        keys = self._keys_in(text, origin, with_guesses=is_real)
        return tuple(key for key in keys if not other.is_own or key.value in self._known.by_value)

    def _keys_in(self, text: str, origin: Origin, *, with_guesses: bool) -> tuple[Key, ...]:
        sought = self._sought
        searches: list[Search] = [guesses_in] if with_guesses else []
        # UTF-16, as `cat` prints it, is not plain in the store.
        if not self._has_seen_all_text or "\0" in text:
            sought = self._known
            text = text.replace("\0", "")
            searches.insert(0, tokens_in)
        keys = {key.value: key for key in sought.found_in(as_printed(text))} if sought.by_value else {}
        known = self._known.by_value
        for new in keys_in(text, origin, searches):
            # A plain word with no name is more likely a message than a password.
            if new.name or not new.is_weak:
                same = self._known.same_as(self._sought.same_as(new))
                keys[same.value] = same if same.value in known or same.name else same._replace(name=new.name)
        return tuple(key for key in keys.values() if with_guesses or key.is_certain or key.value in known)


def holds_any_key(chat: Chat) -> bool:
    return any(keys_in(text, Origin()) for text in _stored_text(chat))


def _stored_text(chat: Chat) -> Iterator[str]:
    return map(_plain, chat.stored_bytes())


def _plain(piece: bytes) -> str:
    """JSON with real line breaks. Keeping the length makes the replacement quick."""
    return as_text(piece.replace(b"\\n", b" \n").replace(b"\\t", b" \t").replace(b"\\", b" "))
