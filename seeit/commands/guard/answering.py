"""What the guard does at each moment of a chat."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from seeit.assistants import root_markers
from seeit.assistants.hooks import Answer, Event, Moment
from seeit.commands.guard.chat_log import ALLOWED, HELD, WATCHED, ChatLog
from seeit.commands.guard.shell_code import write_shell_code
from seeit.core import cache
from seeit.core.environment import Environment
from seeit.core.files import read_if_possible, upwards
from seeit.core.text import decode
from seeit.core.typed_paths import find_root
from seeit.core.words import named
from seeit.secrets.guard.folders import stamp_of
from seeit.secrets.guard.key_map import KeyMap
from seeit.secrets.guard.masker import Masker
from seeit.secrets.guard.masks import MASK, NOTE, Hidden, masked

ALLOW = "seeit:allow"
_ANYWAY = f"To send it anyway, add {ALLOW} to your prompt."
# These fields hold a picture, in which any shape turns up by chance.
_ENCODED = ("base64", "data", "blob")
_A_PICTURE = r"[A-Za-z0-9+/]{2000,}={0,2}"
# These fields give a result its shape, which the assistant checks.
_OF_THE_SHAPE = ("type", "status", "mode")


def key_map_around(folder: str, environment: Environment) -> KeyMap:
    """The key map of the project that holds a folder, as it was last saved."""
    # A chat may outlive its folder, as it does when a worktree is removed.
    here = environment._replace(cwd=next(filter(os.path.isdir, upwards(os.path.abspath(folder)))))
    return KeyMap(find_root(here, None, (), root_markers, verbatim=True), here)


class Guard:
    """The guard, for one event."""

    def __init__(self, assistant: str, event: Event, environment: Environment) -> None:
        self._assistant = assistant
        self._event = event
        self._environment = environment
        self._log = ChatLog(environment, event.chat)

    def answer(self, moment: Moment) -> Answer:
        if self._event.shell_file:
            write_shell_code(self._event.shell_file, self._event.folder)
        answers: dict[Moment, Callable[[], Answer]] = {
            "start": self._at_the_start,
            "prompt": self._on_a_prompt,
            "before tool": self._before_a_tool,
            "after tool": self._after_a_tool,
            "before read": self._before_a_read,
            "before request": self._before_a_request,
        }
        return answers[moment]()

    @cached_property
    def _map(self) -> KeyMap:
        return key_map_around(self._event.folder, self._environment)

    def _absolute(self, paths: Iterable[str]) -> list[str]:
        return [
            os.path.realpath(os.path.join(self._event.folder, path)) for path in paths if "\0" not in path
        ]

    def _masker(self, files: Iterable[str] = ()) -> Masker:
        masker = Masker(self._map)
        masker.refresh(self._absolute([*self._event.files, *self._event.files_in_a_command, *files]))
        return masker

    def _keys_in_the_output(self, masker: Masker) -> list[Hidden]:
        """A value that the model has just written itself is no news to it."""
        written = _text_in(self._event.written)
        return [key for key in masker.keys_in(_text_in(self._event.output)) if key.value not in written]

    def _at_the_start(self) -> Answer:
        if self._event.is_after_a_summary:
            return Answer()
        from seeit.commands.guard.sending import what_is_open

        cache.remove_old_files(self._log.folder)
        self._log.forget(WATCHED)
        self._map.refresh(sweeps=True)
        return Answer(notice=what_is_open(self._assistant, self._map))

    def _on_a_prompt(self) -> Answer:
        from seeit.commands.guard.sending import Sending

        event, watched = self._event, self._changed_files()
        masker = self._masker(watched)
        sending = Sending(self._assistant, self._map)
        attached = self._absolute(
            [*event.files, *(sending.mentioned(event.prompt) if event.attaches_mentions else ())]
        )
        if attached:
            masker = self._masker(attached)
        allowed = self._log.facts(ALLOWED)
        unasked = self._with_keys(masker, (path for path in sending.instructions() if path not in allowed))
        if ALLOW in event.prompt:
            self._log.forget(HELD)
            self._log.note(WATCHED, {path: stamp_of(path) for path in watched})
            self._log.note(ALLOWED, dict.fromkeys(unasked, True))
        elif cause := next(self._causes_to_stop(masker, attached, unasked), "") or self._unsent(
            masker, watched
        ):
            return Answer(refusal=f"seeit's guard stopped this prompt, because {cause} {_ANYWAY}")
        if event.watches_attachments:
            self._log.note(WATCHED, {path: stamp_of(path) for path in attached})
        return Answer()

    def _causes_to_stop(
        self, masker: Masker, attached: list[str], unasked: dict[str, list[Hidden]]
    ) -> Iterator[str]:
        if keys := masker.keys_in(self._event.prompt, is_typed=True):
            yield f"it holds {_titles(keys)}. Take the key out, or give the name of its variable."
        for file, keys in self._with_keys(masker, attached).items():
            yield f"it attaches {self._holding(file, keys)}. Name the file without attaching it."
        if keys := masker.keys_in(_text_in(self._event.output)):
            yield f"it attaches {_titles(keys)}. Name the file without attaching it."
        for file, keys in unasked.items():
            yield (
                f"the assistant's instructions include {self._holding(file, keys)}. "
                "Take the key or the import out, and start a new chat."
            )

    def _with_keys(self, masker: Masker, files: Iterable[str]) -> dict[str, list[Hidden]]:
        return {file: keys for file in files if (keys := masker.keys_in(decode(read_if_possible(file))))}

    def _holding(self, file: str, keys: list[Hidden]) -> str:
        shown = self._map.workspace.for_people(self._map.workspace.label(file))
        return f"{shown}, which holds {_titles(key._replace(file='') for key in keys)}"

    def _before_a_tool(self) -> Answer:
        masks = set(re.findall(MASK, _text_in(self._event.written)))
        # A file that has a mask already, such as a manual, can still be edited.
        for file in self._absolute(self._event.files) if masks else ():
            masks -= set(re.findall(MASK, decode(read_if_possible(file))))
        if not masks:
            return Answer()
        return Answer(
            refusal=f"seeit's guard refused this call, because {min(masks)} is a mask, not the real value. "
            "In a file, it would take the key's place. Change only the lines without a mask, and use the key "
            "through its variable or its file. If the key itself has to change, ask the user."
        )

    def _after_a_tool(self) -> Answer:
        event = self._event
        self._log.note(WATCHED, dict.fromkeys(self._absolute(event.stops_watching)))
        self._log.note(WATCHED, {path: stamp_of(path) for path in self._absolute(event.watches)})
        if not (event.output and (keys := self._keys_in_the_output(self._masker()))):
            return Answer()
        return Answer(output=_with_strings(event.output, lambda string: masked(string, keys)), note=NOTE)

    def _before_a_read(self) -> Answer:
        if keys := self._keys_in_the_output(self._masker()):
            return Answer(
                refusal=f"seeit's guard stopped this read, because the file holds {_titles(keys)}. "
                f"To let it through, put the comment {ALLOW} on the key's line."
            )
        return Answer()

    def _before_a_request(self) -> Answer:
        changed = self._changed_files()
        masker = self._masker(changed)
        held = [key.title for key in self._keys_in_the_output(masker)]
        self._log.note(HELD, dict.fromkeys(held, True))
        cause = self._unsent(masker, changed, held)
        return Answer(refusal=cause and f"seeit's guard stopped this turn, because {cause} {_ANYWAY}")

    def _changed_files(self) -> list[str]:
        return [path for path, stamp in self._log.facts(WATCHED).items() if stamp_of(path) != stamp]

    def _unsent(self, masker: Masker, changed: list[str], just_held: Sequence[str] = ()) -> str:
        """What the assistant would add to its next request by itself. It is empty if that has no key."""
        if held := just_held or list(self._log.facts(HELD)):
            return (
                f"a tool's result holds {named(held)}, and cannot be masked. It has not been sent, but it "
                "would go with this chat's next request. Start a new chat."
            )
        for file, keys in self._with_keys(masker, changed).items():
            return (
                f"the assistant would send the latest change to {self._holding(file, keys)}. "
                "Quit the assistant and resume this chat, which makes it forget the file."
            )
        return ""


def withheld(moment: Moment, event: Event | None, cause: str) -> Answer:
    """The answer after an error of the guard's own. What it could not search is not sent."""
    advice = "Try again. If it goes on, `seeit guard --remove` turns the guard off."
    if moment == "start":
        return Answer(notice=f"seeit's guard could not start, because {cause}. {advice}")
    if moment == "prompt" and event and ALLOW in event.prompt:
        return Answer()
    if moment == "after tool" and event and event.output:
        output = _with_strings(event.output, lambda string: string and "(withheld)")
        return Answer(output=output, note=f"seeit's guard withheld this output, because {cause}. {advice}")
    return Answer(refusal=f"seeit's guard stopped this, because {cause}. {advice}")


def _titles(keys: Iterable[Hidden]) -> str:
    return named(dict.fromkeys(key.title for key in keys))


def _text_in(value: Any) -> str:
    """All the strings of a JSON value, as one text."""
    strings: list[str] = []

    def collect(string: str) -> str:
        strings.append(string)
        return string

    _with_strings(value, collect)
    return "\n".join(strings)


def _with_strings(value: Any, change: Callable[[str], str], key: str = "") -> Any:
    """A JSON value of the same shape, with each string changed that a model would read as text."""
    if isinstance(value, dict):
        return {name: _with_strings(inner, change, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_strings(item, change, key) for item in value]
    if not isinstance(value, str):
        return value
    is_a_picture = key in _ENCODED and re.fullmatch(_A_PICTURE, value)
    is_of_the_shape = key in _OF_THE_SHAPE and re.fullmatch("[a-z_]{1,20}", value)
    return value if is_a_picture or is_of_the_shape else change(value)
