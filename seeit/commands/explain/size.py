"""Advice for an instruction file that is large."""

from collections.abc import Iterator

from seeit.assistants.base import Resolver
from seeit.core import limits
from seeit.core.model import Advice, Answer
from seeit.core.workspace import size_of


def trimming(answer: Answer, resolver: Resolver) -> Iterator[Advice]:
    if answer.presence != "injected":
        return
    size = size_of(resolver.workspace, answer.path)
    if size >= limits.LARGE_INSTRUCTION_BYTES:
        instruction = resolver.instructions.for_paths([answer.path]).get(answer.path)
        # A file that another one brings is only in the chat that has that file.
        command = (
            "seeit context" if instruction and instruction.is_triggered_by else "seeit context --new-chat"
        )
        yield Advice(f"It is large ({size:,} bytes). `{command}` shows which sections to cut.")
