"""The trees and chat stores that the cases run on. Each is built when a case first needs it."""

import json
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import generate
from timing import Job

from seeit.assistants.cursor import global_store
from seeit.core.environment import Environment

_GIT = "git -c user.name=benchmark -c user.email=benchmark@example.org -c gc.auto=0 -c core.compression=0"
# A tree may ignore its own ignore files, which would then all count as changed.
COMMIT_ALL = (
    f"{_GIT} init -q && {_GIT} add -A && ({_GIT} add -f -- '*.gitignore' || true) && "
    f"{_GIT} commit -qm tree && {_GIT} repack -adq --window=0"
)
# With an index that does not exist, every file counts as untracked.
LIST_FILES = "GIT_INDEX_FILE=../no-index git ls-files -o"
_SOURCE = (".ts", ".c", ".py")


class Inputs:
    """`tree` and `contents` are real trees to copy in place of the generated ones."""

    def __init__(self, scratch: Path, tree: Path | None, contents: Path | None, symbol: str) -> None:
        self.scratch = scratch
        self.symbol = symbol
        self._tree = tree
        self._contents = contents

    def job(self, command: str, folder: Path, home: Path | None = None) -> Job:
        return Job(command, folder, home or self.scratch / "home")

    def built(self, name: str, build: Callable[[Path], object]) -> Path:
        """A folder of the scratch space. It is built unless an earlier run has left it complete."""
        folder, done = self.scratch / name, self.scratch / f"{name}.done"
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            done.touch()
        return folder

    def commit(self, folder: Path) -> None:
        self.job(COMMIT_ALL, folder).output()

    @cached_property
    def monorepo(self) -> Path:
        """80,000 files in git. Ten files are staged, and the root's .cursorignore has two more lines."""
        return self.built("monorepo", self._build_monorepo)

    def _build_monorepo(self, root: Path) -> None:
        if self._tree:
            _copy(self._tree, root)
        else:
            generate.tree(root, 80_000)
        self.commit(root)
        listed = self.job(f"{LIST_FILES} | head -80000 | tee ../paths", root).output().splitlines()
        sources = [path for path in listed if path.endswith(_SOURCE)]
        changed = sources[:: len(sources) // 10][:10]
        for path in changed:
            _append(root / path, "changed\n")
        self.job(shlex.join(["git", "--literal-pathspecs", "add", "-f", "--", *changed]), root).output()
        _append(root / ".cursorignore", "\n*.snap.json\nCHANGELOG.md\n")
        (root / "logo.png").touch()

    @cached_property
    def paths(self) -> list[str]:
        """The monorepo's paths, which are also in the file `../paths`."""
        listed = (self.monorepo.parent / "paths").read_text().splitlines()
        return [path for path in listed if not path.startswith('"')]

    @property
    def source_file(self) -> str:
        return next(path for path in self.paths[len(self.paths) // 2 :] if path.endswith(_SOURCE))

    def first_with_verdict(self, verdict: str, command: str, home: Path | None = None) -> str:
        """The first file that gets a verdict from a command in the monorepo."""
        answers = json.loads(self.job(f"{command} --format json", self.monorepo, home).output())["files"]
        return next(answer["path"] for answer in answers if answer["verdict"] == verdict)

    @cached_property
    def with_contents(self) -> Path:
        """A repository of 18,000 files with real contents."""

        def build(root: Path) -> None:
            if self._contents:
                _copy(self._contents, root)
            else:
                generate.tree_with_real_contents(root, 18_000)
            self.commit(root)

        return self.built("contents", build)

    def cursor_home(self, messages: int) -> Path:
        """A home folder whose Cursor store has so many messages, about the monorepo's files."""

        def build(home: Path) -> None:
            store = global_store(Environment(str(home), "", sys.platform, {}))
            generate.chat_store(Path(store), self.monorepo, self.paths[:1000], messages)

        return self.built(f"home-{messages}", build)

    def claude_home(self, roots: list[Path], chats: int, megabytes: int) -> Path:
        """A home folder with some chats of Claude Code in each of some projects."""

        def build(home: Path) -> None:
            for root in roots:
                folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root))
                for number in range(chats):
                    generate.claude_chat(folder / f"{root.name}-{number}.jsonl", root, megabytes, seed=number)

        return self.built(f"home-{len(roots)}-{chats}-{megabytes}", build)


def _copy(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))


def _append(file: Path, text: str) -> None:
    with file.open("a") as opened:
        opened.write(text)
