"""The rules and instruction files that a change has sent at other times than before."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.instructions import InstructionFiles
from seeit.surveys.comparison import Comparison


class InstructionChange(NamedTuple):
    """`before` and `after` say when it is sent, and are None on a side that lacks it."""

    path: str
    assistant: str
    before: str | None
    after: str | None


def instruction_changes(
    comparison: Comparison, assistant: Assistant, standing: Collection[str]
) -> Iterator[InstructionChange]:
    """`standing` are the paths whose part in every request changes, which is told apart."""
    paths = sorted(path for path in {*comparison.origins, *comparison.gone} if path.endswith((".md", ".mdc")))
    if not paths:
        return
    old, new = (
        InstructionFiles(side.resolver(assistant), assistant).for_paths(paths)
        for side in (comparison.old, comparison.new)
    )
    for path in paths:
        sides = old.get(path), new.get(path)
        if all(each is None or (each.when == "never" and not each.is_mistake) for each in sides):
            continue
        before, after = (each and each.message for each in sides)
        is_scoped = any(each and each.when == "with a matching file" for each in sides)
        # The message names only the first few globs.
        globs = {each.globs.written if each and each.globs else () for each in sides}
        if (before != after or len(globs) > 1) and (is_scoped or path not in standing):
            yield InstructionChange(path, assistant.name, before, after)
