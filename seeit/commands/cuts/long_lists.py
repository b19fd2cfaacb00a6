"""The settings that list much text to send with each request, and what each entry costs."""

from collections.abc import Iterator
from typing import NamedTuple

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.instructions import ListEntry
from seeit.core import limits
from seeit.core.model import StartupItem
from seeit.core.records import grouped


class LongList(NamedTuple):
    """`savings` has each name with the bytes that it brings in, imports included, the largest first."""

    assistant: Assistant
    setting: str
    savings: list[tuple[str, int]]

    @property
    def bytes(self) -> int:
        return sum(size for _, size in self.savings)


def entry_of(path: str, resolver: Resolver) -> ListEntry | None:
    instruction = resolver.instructions.for_folder("").get(path)
    return instruction.listed_as if instruction else None


def long_lists(resolver: Resolver, load: list[StartupItem]) -> Iterator[LongList]:
    sizes = grouped((entry, item.bytes or 0) for item in load if (entry := entry_of(item.path, resolver)))
    by_setting = grouped((entry.setting, (entry.name, sum(own))) for entry, own in sizes.items())
    for setting, savings in by_setting.items():
        found = LongList(resolver.assistant, setting, sorted(savings, key=lambda saving: -saving[1]))
        # A list of one only says what the project calls its instruction file.
        if len(savings) > 1 and found.bytes >= limits.LARGE_INSTRUCTION_BYTES:
            yield found
