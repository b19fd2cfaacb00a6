"""The Python peers, each as a process of its own: `python peers.py walk|pathspec`, in the tree."""

import os
import sys
from collections.abc import Iterator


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


if __name__ == "__main__":
    print(sum(1 for _ in {"walk": walk, "pathspec": plain_pathspec}[sys.argv[1]]()))
