"""The Python peers, each as a process of its own: `python peers.py walk|pathspec|chats`, in the tree."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path


def walk() -> Iterator[str]:
    """The floor: list every file, and judge none."""
    pending = ["."]
    while pending:
        for entry in os.scandir(pending.pop()):
            if not entry.is_dir(follow_symlinks=False):
                yield entry.path
            elif entry.name != ".git":
                pending.append(entry.path)


def plain_pathspec() -> Iterator[str]:
    """The root's .gitignore alone, which is how pathspec is commonly used."""
    from pathspec import GitIgnoreSpec

    with open(".gitignore", encoding="utf-8") as lines:
        return filter(GitIgnoreSpec.from_lines(lines).match_file, walk())


def parsed_chats() -> Iterator[object]:
    """The floor for reading chats: parse every record, and look at none."""
    for chat in Path.home().glob(".claude/projects/*/*.jsonl"):
        with chat.open("rb") as lines:
            yield from map(json.loads, lines)


if __name__ == "__main__":
    peer = {"walk": walk, "pathspec": plain_pathspec, "chats": parsed_chats}[sys.argv[1]]
    print(sum(1 for _ in peer()))
