"""Which files a piece of a chat holds. Their contents decide, and the call's arguments are the fallback."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from seeit.assistants.chats.events import FileEvent, SentText
from seeit.assistants.chats.text.files import ComparedFiles
from seeit.assistants.chats.text.masks import has_a_mask_of
from seeit.assistants.chats.text.needles import FileText, Needle, as_printed
from seeit.core.files import is_unchanged_since
from seeit.ignore.access import AccessResolver
from seeit.secrets.decision import secrets_of
from seeit.secrets.key import Key

# For each file, its needles that a text holds.
Found = dict[str, set[Needle]]


class _About(NamedTuple):
    real_path: str
    is_guarded: bool
    # It is findable, and is no secret.
    is_harmless: bool


class TextEvidence:
    """Compares chats with the guarded and the `asked` files; with `all_named`, with any that a call names.

    With `seeks_keys`, every file is searched for keys, and one that holds any is guarded too.
    """

    def __init__(
        self,
        resolver: AccessResolver,
        asked: Sequence[str] = (),
        *,
        all_named: bool = False,
        seeks_keys: bool = False,
    ) -> None:
        self.resolver = resolver
        self.secrets = secrets_of(resolver.workspace)
        self._asked = asked
        self._asked_paths = set(map(resolver.real_path, asked))
        self.all_named = all_named
        self._seeks_keys = seeks_keys
        self.is_used = False
        self._about = lru_cache(maxsize=4096)(self._look_up)
        self._real_path = lru_cache(maxsize=4096)(resolver.real_path)
        self._read = lru_cache(maxsize=64)(ComparedFiles.read)
        self.keys_of = lru_cache(maxsize=64)(self._keys_of)

    @cached_property
    def files(self) -> ComparedFiles:
        self.is_used = True
        return ComparedFiles(self.resolver, self._asked, with_guarded=True, seeks_keys=self._seeks_keys)

    @cached_property
    def _asked_files(self) -> ComparedFiles:
        self.is_used = True
        return ComparedFiles(self.resolver, self._asked, with_guarded=False)

    def _files_for(self, text: str, suggested: Iterable[_About]) -> ComparedFiles | None:
        """The files to compare with a text. None, which saves a walk, if it is about no asked file."""
        if not self._asked:
            return self.files
        named = {file.real_path: file.is_harmless for file in suggested}
        concerned = {*self._asked_files.found_in(text), *self._asked_paths.intersection(named)}
        if not concerned:
            return None
        is_plain = len(named) == 1 and all(named.get(path) for path in concerned)
        return self._asked_files if is_plain else self.files

    @property
    def skipped(self) -> set[str]:
        """The files that should have been compared with the chat in full, and were not."""
        if not self.is_used:
            return set()
        return (self._asked_files if self._asked else self.files).skipped

    def is_guarded(self, path: str) -> bool:
        return self._about(path).is_guarded

    def _look_up(self, path: str) -> _About:
        access = self.resolver.resolve(path)
        guarded = self.secrets.is_guarded(path, access)
        if not guarded and (self._seeks_keys or path in self._asked_paths):
            guarded = self.secrets.of(path, access.target) is not None
        is_harmless = access.access == "findable" and not guarded
        return _About(real_path=access.target or path, is_guarded=guarded, is_harmless=is_harmless)

    def _keys_of(self, path: str) -> list[Key]:
        """The keys of a secret file. Unlike `files`, this needs no walk."""
        access = self.resolver.resolve(path)
        may_have_keys = self.secrets.may_open(path, access) and self.secrets.of(path, access.target)
        return self.secrets.values_in(access.target or path) if may_have_keys else []

    def can_ignore_text_of(self, paths: list[str]) -> bool:
        """Whether a read of some files counts for those alone, whatever text it gave."""
        if self._asks_about_ordinary_files and self._asked_paths.isdisjoint(map(self._real_path, paths)):
            return True
        # The text of a findable file proves no other.
        return all(self._about(path).is_harmless for path in paths)

    @cached_property
    def _asks_about_ordinary_files(self) -> bool:
        return bool(self._asked) and not any(map(self.is_guarded, self._asked))

    def files_in(self, sent: SentText, time: float | None) -> list[FileEvent]:
        """The files in a text whose paths are labels. A file written after `time` counts as changed."""
        paths = [event.path for event in sent.suggested]
        if sent.via == "read" and paths and self.can_ignore_text_of(paths):
            return list(sent.suggested)
        about = {path: self._about(path) for path in paths}
        if not sent.text and not sent.is_whole:
            return list(sent.suggested)
        sent = sent._replace(text=as_printed(sent.text))
        compared = self._files_for(sent.text, about.values())
        if compared is None:
            return list(sent.suggested)
        found, texts = self._search(compared, sent.text, about.values())
        named = {file.real_path for file in about.values()}
        proven = self._proven(compared, found, named, sent.text, texts)
        events = []
        for event in sent.suggested:
            path = about[event.path].real_path
            if _speaks_for_itself(event, about[event.path]):
                proven.pop(path, None)
                events.append(event)
            elif path not in proven:
                events += self._unproven(compared, event, texts.get(path), found.get(path, set()), sent, time)
        mentioned = {about[event.path].real_path for event in sent.suggested if event.via == "mention"}
        for path, event in proven.items():
            events.append(event._replace(via="mention" if path in mentioned else sent.via, tool=sent.tool))
        return events

    def _search(
        self, compared: ComparedFiles, text: str, suggested: Iterable[_About]
    ) -> tuple[Found, dict[str, FileText]]:
        """The needles in a text, and the contents of the suggested files that had to be opened."""
        found = compared.found_in(text)
        texts = {}
        for about in suggested:
            path = about.real_path
            file = compared.texts.get(path)
            # A file that nobody asks about is opened only if it may explain another's text.
            if file is None and (about.is_guarded or self.all_named or found):
                file = self._read(compared, path)
            if file:
                texts[path] = file
        for path, file in texts.items():
            if path not in found and (needles := {needle for needle in file.numbers if needle.text in text}):
                found[path] = needles
        return found, texts

    def _proven(
        self, compared: ComparedFiles, found: Found, named: set[str], text: str, texts: dict[str, FileText]
    ) -> dict[str, FileEvent]:
        """The files whose text was found. Shared text goes to the named file, or the best match."""
        rank = {path: (path in named, f"{path}:" in text, len(needles)) for path, needles in found.items()}
        # Only these are looked at whatever the question is, so only these may take text from another.
        rivals = [path for path in found if path in named or path in compared.guarded]
        files = {path: texts.get(path) or compared.texts[path] for path in found}
        proven = {}
        for path, needles in sorted(found.items()):
            if named != {path} or self._about(path).is_guarded:
                better = [files[rival] for rival in rivals if rank[rival] > rank[path]]
                needles = {needle for needle in needles if not any(file.holds(needle) for file in better)}
                needles = compared.distinctive(path, needles)
            file = files[path]
            is_named = path in named or f"{path}:" in text
            is_strong = any(needle.is_strong for needle in needles)
            has_several_lines = len({file.numbers[needle][0] for needle in needles}) > 1
            if needles and (is_named or is_strong or has_several_lines):
                is_tied = any(rival != path and needles <= found[rival] for rival in rivals)
                proven[path] = FileEvent(
                    path,
                    "terminal",
                    lines=file.lines_in(text, needles),
                    total_lines=len(file.lines) if file.is_whole else None,
                    evidence="observed" if is_named or (is_strong and not is_tied) else "estimated",
                )
        return proven

    def _unproven(
        self,
        compared: ComparedFiles,
        event: FileEvent,
        file: FileText | None,
        shared: set[Needle],
        sent: SentText,
        time: float | None,
    ) -> list[FileEvent]:
        """The events for a file that a call suggests, when none of its own text was found."""
        if file is None or not (sent.is_whole and file.is_whole and file.numbers):
            return [event]
        # A secret file is known by its values, and a mask stands for one.
        if "[seeit:" in sent.text and has_a_mask_of(self.keys_of(event.path), sent.text):
            return [event._replace(outcome="entered") if event.outcome == "possible" else event]
        path = self._about(event.path).real_path
        if shared and not compared.distinctive(path, file.numbers):
            return [event]
        if sent.text.strip() and not is_unchanged_since(self.resolver.workspace.absolute(path), time):
            return [event]
        is_hit_in_plain_text = event.via == "terminal" and event.lines and not file.is_secret
        others = [line for line in sent.text.split("\n") if not any(needle.text in line for needle in shared)]
        if is_hit_in_plain_text or file.may_be_partly_in(others):
            return [event._replace(outcome="possible")]
        return [event._replace(outcome="named", evidence="observed")] if event.via == "mention" else []


def _speaks_for_itself(event: FileEvent, about: _About) -> bool:
    """Whether the event alone proves which file was shown, as a read or a search hit does."""
    if event.via in ("read", "search", "edit", "selection"):
        return event.outcome == "entered"
    return event.via == "terminal" and bool(event.lines) and not about.is_guarded
