"""What to do about a full window, and about large or repeated instructions."""

from collections import Counter
from collections.abc import Iterator, Mapping

from seeit.assistants.base import Assistant
from seeit.assistants.extensions import SKILL_FILE
from seeit.assistants.homes import Homes
from seeit.commands.context import ContextWindow, Item, Kind, bytes_in, ranked, tokens_in_bytes
from seeit.commands.cuts.large_files import LargeFile
from seeit.commands.cuts.long_lists import LongList
from seeit.commands.cuts.repeats import Reread, SharedText
from seeit.core.model import Advice
from seeit.core.records import grouped
from seeit.core.words import counted, line_list, named

# Less is not worth a step, however empty the window is.
_LEAST_BYTES = 8000
_LEAST_SHARE = 0.05
_MOST_STEPS = 3
_FULL_SHARE = 0.7
# Not every store records the size of its window.
_FULL_TOKENS = 140_000
_MOST_RANGES = 5
_MOST_ENTRIES = 5
# Removing a repeat that is a smaller part of what a request starts with is not worth the edit.
_LEAST_REPEAT_SHARE = 0.02

_SOME_LINES = "ask for a range of lines, or for a symbol"
_LAST_LINES = "add `2>&1 | tail -40`, or its option for quiet output"
_SHORTER_WITH = {
    "git log": "add `--oneline -20`",
    "git diff": "add `--stat` first, and then name one file",
    "git show": "add `--stat` first, and then name one file",
    "git status": "add `--short`",
    "pytest": "add `-q --tb=short`",
    "curl": "save it with `-o FILE`, and search that file",
    **dict.fromkeys(["docker logs", "docker compose logs", "kubectl logs"], "add `--tail 50`"),
    **dict.fromkeys(["cat", "sed", "nl", "head", "tail", "type", "get-content", "git blame"], _SOME_LINES),
    **dict.fromkeys(["grep", "rg", "git grep"], "add `-l` to list only the files, or name a folder"),
    **dict.fromkeys(["find", "ls", "tree", "git ls-files"], "name a smaller folder, or add `| head -40`"),
}
_STEPS: dict[Kind, str] = {
    "file": f"Do not send all of {{path}}: {_SOME_LINES}.",
    "search": "Name a folder to search in. `seeit scan --noise` finds the files that clutter a search.",
    "mcp": "Ask {tool} for fewer results, or turn its server off.",
    "tool": "Ask {tool} for a shorter result.",
    "paste": "Save a long text to a file and name that file, instead of pasting it.",
}


def steps_for_a_chat(window: ContextWindow, rereads: list[Reread], assistant: Assistant) -> Iterator[Advice]:
    least = max(_LEAST_BYTES, bytes_in(window.held) * _LEAST_SHARE)
    # A file that is only large for being read again needs no step of its own.
    copies = {reread.path: reread.bytes for reread in rereads}
    heavy = [
        group
        for group in ranked(window.held)
        if bytes_in(group) - (copies.get(group[0].path, 0) if group[0].kind == "file" else 0) >= least
    ]
    steps = list(dict.fromkeys(filter(None, (_step_for(group[0]) for group in heavy))))[:_MOST_STEPS]
    if rereads:
        steps.append(f"Tell the assistant to read {named(copies)} again only after a change.")
    yield from map(Advice, steps)
    is_wordy = any(group[0].kind == "model" for group in heavy)
    if window.chat and not window.is_new and (steps or is_wordy or _is_full(window)):
        command = assistant.chatting.summarize_command
        summarize = f", or type `{command}` in this one" if command else ""
        yield Advice(f"To free the space now, start a new chat{summarize}.")


def _is_full(window: ContextWindow) -> bool:
    used = max((window.chat and window.chat.tokens_used) or 0, tokens_in_bytes(bytes_in(window.held)))
    limit = window.chat and window.chat.token_limit
    return used >= (limit * _FULL_SHARE if limit else _FULL_TOKENS)


def _step_for(item: Item) -> str:
    """The step for a group, given its largest item. Many short prompts or results have none."""
    if item.kind in ("paste", "tool") and item.bytes < _LEAST_BYTES:
        return ""
    if item.kind != "command":
        return _STEPS.get(item.kind, "").format(path=item.path or "each file", tool=item.tool or "the tool")
    if not item.command:
        return f"Keep the output of commands short: {_LAST_LINES}."
    # `uv run pytest` takes the options of `pytest`.
    known = (how for name, how in _SHORTER_WITH.items() if f" {item.command}".endswith(f" {name}"))
    how = "run one at a time, with `| tail -40`" if ";" in item.command else next(known, _LAST_LINES)
    return f"Keep `{item.command}` short: {how}."


def steps_for_instructions(
    lists: list[LongList], large: list[LargeFile], shared: list[SharedText], totals: Mapping[str, int]
) -> Iterator[Advice]:
    """`totals` has the bytes that each assistant starts a request with."""
    yield from (_shortening(found, totals[found.assistant.name]) for found in lists)
    worth_it = [
        text
        for text in shared
        if any(text.bytes >= totals.get(taker.name, 0) * _LEAST_REPEAT_SHARE for taker in text.takers)
    ]
    yield from map(_deleting, worth_it[:_MOST_STEPS])
    if not large:
        return
    takers = {taker.name: taker for file in large for taker, _ in file.takers}
    files = named(file.path for file in large)
    message = f"Shorten {files}. Move sections to these places, as an `@` import saves nothing:"
    yield Advice(message, tuple(_places(list(takers.values()))))


def _shortening(found: LongList, total: int) -> Advice:
    cause = (
        f"{found.setting} lists {counted(len(found.savings), 'file')}, which make up {found.bytes:,} "
        f"of the {total:,} bytes that {found.assistant.title} starts with."
    )
    which = "these save the most" if len(found.savings) > _MOST_ENTRIES else "each saves this much"
    step = f"Take off that list those that only some tasks need. In each request, {which}:"
    lines = (f"{name}: {counted(size, 'byte')}" for name, size in found.savings[:_MOST_ENTRIES])
    return Advice(f"{cause} {step}", tuple(lines))


def _deleting(text: SharedText) -> Advice:
    lines = line_list(text.lines) if len(text.lines) <= _MOST_RANGES else "the repeated lines"
    if text.can_delete:
        return Advice(f"Delete {lines} from {text.path}: {text.also_in} has the same text.")
    said = f"Keep {lines} of {text.path} in one file only."
    return Advice(f"{said} First check that whoever needs the text gets that file: `seeit context --rules`.")


def _places(takers: list[Assistant]) -> Iterator[str]:
    """Where each assistant finds text on demand. They share a folder of skills where they can."""
    homes = {taker.title: taker.loading.homes for taker in takers}
    for place, titles in grouped((_scoped_rule(home), title) for title, home in homes.items()).items():
        if place:
            yield f"A rule for some files: {place} ({', '.join(titles)})"
    shelves = {
        title: home.by_kind["skill"].folders for title, home in homes.items() if "skill" in home.by_kind
    }
    readers = Counter(folder for folders in shelves.values() for folder in folders)
    skills = grouped((max(folders, key=readers.__getitem__), title) for title, folders in shelves.items())
    for folder, titles in skills.items():
        yield f"A skill for one task: {folder}NAME/{SKILL_FILE} ({', '.join(titles)})"


def _scoped_rule(homes: Homes) -> str:
    """Where text goes that is only sent with some files. It is empty if there is no such place."""
    if (rules := homes.by_kind.get("rule")) and homes.scope_key:
        return f"{rules.folders[0]}NAME{rules.ending}, with `{homes.scope_key}:`"
    if (instructions := homes.by_kind.get("instructions")) and homes.reads_subfolders:
        return f"{instructions.ending} in their folder"
    return ""
