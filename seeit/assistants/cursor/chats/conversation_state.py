"""Cursor's own list of what goes to the model, which is the one direct proof of what a window holds."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from seeit.assistants.chats import events
from seeit.assistants.chats.events import Event, FileEvent, RawEvent, SentText, Turn, UnreadableRecord
from seeit.assistants.chats.tool_calls import ToolCall, all_text, parts_in, result_text
from seeit.assistants.cursor.chats.protobuf import Message
from seeit.assistants.cursor.chats.tools import mention_of, tool_events
from seeit.core.files import UnreadableError
from seeit.core.records import field, parse_record, text

# The field numbers of the protobuf, with one line for each kind of message.
_LIVE_MESSAGES, _TOKENS, _TURNS, _MODE, _OLD_ARCHIVE, _ARCHIVES = 1, 5, 8, 10, 11, 13
_ARCHIVED_MESSAGES = 1
_TOKENS_USED, _TOKEN_LIMIT = 1, 2
_AGENT_TURN, _USER_MESSAGE = 1, 1
_SELECTED_CONTEXT, _TURN_MODE = 3, 4
_FILES, _FILE_PATH, _FOLDERS, _FOLDER_PATH = 4, 2, 8, 1

_MODES = {1: "agent", 2: "ask", 3: "plan", 4: "debug"}
_REFERENCE_BYTES = 32
_NOT_TYPED = ("<user_info>", "<system_reminder>", "<system_notification>", "<dynamic_tools>")
_REFUSALS = ("error:", "error reading", "permission denied", "rejected")

# None stands for a message whose blob is missing or is not JSON.
PromptMessage = dict[str, Any] | None


class UserTurn(NamedTuple):
    mode: str | None = None
    files: Sequence[str] = ()
    folders: Sequence[str] = ()


class ConversationState:
    """The references to a chat's messages, which are fetched one at a time.

    `fetch` gives the blob with an id in hex, or None. Malformed protobuf raises `UnreadableError`.
    """

    def __init__(self, data: bytes, fetch: Callable[[str], bytes | None]) -> None:
        self._state = Message(data)
        self._fetch = fetch
        self._archives = self._state.blobs(_ARCHIVES) or list(filter(None, self._state.blobs(_OLD_ARCHIVE)))
        self.has_list = bool(self._state.blobs(_LIVE_MESSAGES) or self._archives)
        self.mode = _MODES.get(self._state.number(_MODE) or 0)
        tokens = Message(self._state.blob(_TOKENS))
        self.tokens_used = tokens.number(_TOKENS_USED)
        self.token_limit = tokens.number(_TOKEN_LIMIT)

    def live(self) -> list[bytes]:
        return self._state.blobs(_LIVE_MESSAGES)

    def archives(self) -> list[list[bytes]]:
        """The messages that each summary replaced, oldest first."""
        archives = []
        for reference in self._archives:
            try:
                archives.append(self._follow(reference).blobs(_ARCHIVED_MESSAGES))
            except UnreadableError:
                # No blob has this reference, so the archive reads as one missing message.
                archives.append([b""])
        return archives

    def message(self, reference: bytes) -> PromptMessage:
        record = parse_record(from_hex_or_raw(self._fetch(reference.hex()) or b""))
        return record if isinstance(record, dict) else None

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


def _user_turn(message: Message) -> UserTurn:
    context = Message(message.blob(_SELECTED_CONTEXT))
    files = [file.text(_FILE_PATH) for file in context.messages(_FILES)]
    folders = [folder.text(_FOLDER_PATH) for folder in context.messages(_FOLDERS)]
    return UserTurn(_MODES.get(message.number(_TURN_MODE) or 0), files, folders)


def from_hex_or_raw(data: bytes) -> bytes:
    try:
        return bytes.fromhex(data.decode("ascii")) if data[:2].isalnum() else data
    except ValueError:
        return data


def content_of(message: PromptMessage) -> str:
    return result_text(field(message, "content"))


def _is_from_user(message: PromptMessage) -> bool:
    return text(message, "role") == "user" and not field(message, "providerOptions", "cursor", "isSummary")


def split_query(message: str) -> tuple[str, str]:
    """Splits a message into what the user typed and what Cursor added."""
    before, tag, rest = message.partition("<user_query>")
    if not tag:
        return message.strip(), ""
    query, _, after = rest.partition("</user_query>")
    return query.strip(), before + after


def is_typed(message: str) -> bool:
    """Whether the user really typed a message with the role "user". Only such a message starts a turn."""
    if "<user_query>" in message:
        return not split_query(message)[0].startswith("<system_notification>")
    return not message.lstrip().startswith(_NOT_TYPED)


def _output_of(part: dict[str, Any]) -> str | None:
    """The text of a tool's result."""
    result = part.get("result")
    return result if result is None or isinstance(result, str) else all_text(result)


LIVE = -1


class LivePlace(NamedTuple):
    """Where a message is. `archive` is the number of the summary that replaced it, or `LIVE`."""

    archive: int
    reference: bytes


class LiveList:
    """Finds a tool's result by its call's id, and a turn by its prompt. It keeps no text."""

    def __init__(self, state: ConversationState) -> None:
        self._state = state
        self.results: dict[str, LivePlace] = {}
        self.queries: dict[int, LivePlace] = {}
        self._repeated: set[int] = set()
        self.is_whole = True
        archives = state.archives()
        self.summaries = len(archives)
        for archive, references in [*enumerate(archives), (LIVE, state.live())]:
            for reference in references:
                self._add(state.message(reference), LivePlace(archive, reference))

    def _add(self, message: PromptMessage, place: LivePlace) -> None:
        if message is None:
            self.is_whole = False
        for part in parts_in(message, "tool-result"):
            self.results[text(part, "toolCallId")] = place
        if _is_from_user(message):
            query = hash(split_query(content_of(message))[0])
            if self.queries.get(query, place) != place:
                self._repeated.add(query)
            self.queries[query] = place

    def output(self, call_id: str) -> str | None:
        """What a tool call returned to the model."""
        place = self.results.get(call_id)
        results = parts_in(self._state.message(place.reference), "tool-result") if place else []
        return next((_output_of(part) for part in results if text(part, "toolCallId") == call_id), None)

    def context(self, query: str) -> str | None:
        """What went to the model along with a prompt, if that prompt was typed only once."""
        place = self.queries.get(hash(query))
        if place is None or hash(query) in self._repeated:
            return None
        return split_query(content_of(self._state.message(place.reference)))[1]


def events_of(state: ConversationState, resolve: events.Resolve) -> Iterator[Event]:
    """The events of a chat that is stored only as a conversation state, as the CLI's are."""
    if not state.has_list:
        raise UnreadableError("its root blob lists no messages")
    lists = [*state.archives(), state.live()]
    turns = state.turns()
    typed = sum(_is_turn(state.message(reference)) for references in lists for reference in references)
    # The list of turns and the list of messages end together, so the first turns may be extra or missing.
    padded = [*[UserTurn()] * typed, *turns]
    pending = iter(padded[len(turns) :])
    calls: dict[str, dict[str, Any]] = {}
    for references in lists:
        is_live = references is lists[-1]
        for message in map(state.message, references):
            calls.update((text(part, "toolCallId"), part) for part in parts_in(message, "tool-call"))
            if _is_turn(message):
                turn = next(pending)
                yield Turn(turn.mode if turn else None)
                raw = _turn_events(turn, content_of(message))
            else:
                raw = _result_events(message, calls)
            yield from events.with_fate(resolve(raw, None), "kept" if is_live else "summarized")
        if not is_live:
            yield events.Summary()


def _is_turn(message: PromptMessage) -> bool:
    return _is_from_user(message) and is_typed(content_of(message))


def _turn_events(turn: UserTurn | None, message: str) -> Iterator[RawEvent]:
    if turn is None:
        yield UnreadableRecord("the blob of a turn is missing or malformed")
        turn = UserTurn()
    query, context = split_query(message)
    yield SentText(query, "paste")
    yield SentText(context, "attachment", [mention_of(path) for path in turn.files], is_whole=True)
    yield from (FileEvent(path, "folder", "named") for path in turn.folders)


def _result_events(message: PromptMessage, calls: dict[str, dict[str, Any]]) -> Iterator[RawEvent]:
    if message is None:
        yield UnreadableRecord("the blob of a message is missing or malformed")
    elif text(message, "role") == "user":
        tool = "" if _is_from_user(message) else events.SUMMARY_TEXT
        yield SentText(content_of(message), "attachment", tool=tool)
    for part in parts_in(message, "tool-result"):
        result, output = part.get("result"), _output_of(part)
        failed = (
            part.get("isError")
            or field(result, "error")
            or field(message, "providerOptions", "cursor", "highLevelToolCallResult", "isError")
            or (output or "").lstrip()[:20].lower().startswith(_REFUSALS)
        )
        call = calls.pop(text(part, "toolCallId"), None)
        name = text(part, "toolName") or text(call, "toolName")
        outcome: events.Outcome = "refused" if failed else "entered"
        yield from tool_events(ToolCall(name, field(call, "args"), outcome, output=output, result=result))
