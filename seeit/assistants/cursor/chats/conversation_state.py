"""Cursor's own list of what goes to the model, which is the one direct proof of what a window holds."""

from collections.abc import Callable
from typing import Any, NamedTuple

from seeit.parsers.protobuf import Message
from seeit.parsers.records import field, items, parse_record, text
from seeit.workspace.files import UnreadableError

# Field numbers.
_LIVE_MESSAGES, _TOKENS, _TURNS, _MODE, _ARCHIVES = 1, 5, 8, 10, 13
_ARCHIVED_MESSAGES = 1
_TOKENS_USED, _TOKEN_LIMIT = 1, 2
_AGENT_TURN, _USER_MESSAGE = 1, 1
_SELECTED_CONTEXT, _TURN_MODE = 3, 4
_FILES, _FILE_PATH, _FOLDERS, _FOLDER_PATH = 4, 2, 8, 1

_MODES = {1: "agent", 2: "ask", 3: "plan", 4: "debug"}
_REFERENCE_BYTES = 32

# None stands for a message whose blob is missing or is not JSON.
PromptMessage = dict[str, Any] | None


class UserTurn(NamedTuple):
    mode: str | None
    files: list[str]
    folders: list[str]


class ConversationState:
    """`fetch` gives the blob with an id in hex, or None. Malformed protobuf raises `UnreadableError`."""

    def __init__(self, data: bytes, fetch: Callable[[str], bytes | None]) -> None:
        self._state = Message(data)
        self._fetch = fetch
        self.has_list = bool(self._state.blobs(_LIVE_MESSAGES) or self._state.blobs(_ARCHIVES))
        self.mode = _MODES.get(self._state.number(_MODE) or 0)
        tokens = Message(self._state.blob(_TOKENS))
        self.tokens_used, self.token_limit = tokens.number(_TOKENS_USED), tokens.number(_TOKEN_LIMIT)

    def live(self) -> list[PromptMessage]:
        return self._messages(self._state.blobs(_LIVE_MESSAGES))

    def archives(self) -> list[list[PromptMessage]]:
        """The messages that each summary replaced, oldest first."""
        archives: list[list[PromptMessage]] = []
        for reference in self._state.blobs(_ARCHIVES):
            try:
                archives.append(self._messages(self._follow(reference).blobs(_ARCHIVED_MESSAGES)))
            except UnreadableError:
                archives.append([None])
        return archives

    def turns(self) -> list[UserTurn | None]:
        turns: list[UserTurn | None] = []
        for reference in self._state.blobs(_TURNS):
            try:
                if agent_turn := self._follow(reference).blob(_AGENT_TURN):
                    turns.append(_user_turn(self._follow(self._follow(agent_turn).blob(_USER_MESSAGE))))
            except UnreadableError:
                turns.append(None)
        return turns

    def _follow(self, value: bytes) -> Message:
        """A message that is given in place, or by reference."""
        stored = self._fetch(value.hex()) if len(value) == _REFERENCE_BYTES else None
        return Message(value if stored is None else from_hex_or_raw(stored))

    def _messages(self, references: list[bytes]) -> list[PromptMessage]:
        records = (parse_record(from_hex_or_raw(self._fetch(each.hex()) or b"")) for each in references)
        return [record if isinstance(record, dict) else None for record in records]


def _user_turn(message: Message) -> UserTurn:
    context = Message(message.blob(_SELECTED_CONTEXT))
    files, folders = (
        [Message(item).blob(path).decode("utf-8", "replace") for item in context.blobs(group)]
        for group, path in ((_FILES, _FILE_PATH), (_FOLDERS, _FOLDER_PATH))
    )
    return UserTurn(_MODES.get(message.number(_TURN_MODE) or 0), files, folders)


def from_hex_or_raw(data: bytes) -> bytes:
    try:
        return bytes.fromhex(data.decode("ascii")) if data[:2].isalnum() else data
    except ValueError:
        return data


def parts(message: PromptMessage, kind: str) -> list[dict[str, Any]]:
    return [part for part in items(message, "content") if text(part, "type") == kind]


def is_from_user(message: PromptMessage) -> bool:
    return text(message, "role") == "user" and not field(message, "providerOptions", "cursor", "isSummary")
