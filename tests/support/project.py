"""A scratch project, and the command line run in it."""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from seeit.cli.main import run

CHECKOUT = Path(__file__).resolve().parents[2]
SEEIT = [sys.executable, "-m", "seeit"]
# Package managers need the real home folder, which holds their settings.
REAL_ENVIRONMENT = dict(os.environ)

HAS_GIT = shutil.which("git") is not None

needs_git = pytest.mark.skipif(not HAS_GIT, reason="needs git")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and names")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a disk that stores any name as given")


def unavailable(reason):
    """An oracle may be missing on a laptop, but never in CI."""
    if os.environ.get("SEEIT_REQUIRE_ORACLES"):
        pytest.fail(reason)
    pytest.skip(reason)


def write_files(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else content.encode("utf-8", "surrogateescape")
        )


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        write_files(self.root, files)
        return self

    def touch(self, *names):
        return self.write(dict.fromkeys(names, ""))

    def read(self, name):
        return (self.root / name).read_bytes().decode("utf-8", "surrogateescape")

    def git(self, *arguments, stdin=None):
        if not HAS_GIT:
            unavailable("needs git")
        done = subprocess.run(
            ["git", *arguments], cwd=self.root, input=stdin, capture_output=True, check=True
        )
        return os.fsdecode(done.stdout)

    def commit(self, files=()):
        self.write(dict(files))
        self.git("add", "-Af")
        self.git("commit", "-qm", "change", "--allow-empty")
        return self

    def run(self, *arguments, stdin=b"", encoding="utf-8"):
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
        piped = mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with redirect_stdout(out), redirect_stderr(err), piped:
            code = run([str(argument) for argument in arguments])
        return Result(code, *(stream.buffer.getvalue().decode(encoding) for stream in (out, err)))

    def json(self, *arguments, stdin=b""):
        result = self.run(*arguments, "--format", "json", stdin=stdin)
        assert result.code in (0, 1), result.err
        return result.json

    def answer(self, path, *options):
        (answer,) = self.json("explain", path, *options)["files"]
        return answer

    def access(self, paths, *options):
        return {file["path"]: file["access"] for file in self.json("explain", *paths, *options)["files"]}

    def everything(self, *options):
        return {file["path"]: file["access"] for file in self.json("scan", "--all", *options)["files"]}

    def findings(self, *options):
        return self.json("check", *options)["findings"]

    def rules(self, *options):
        return [(finding["rule"], finding["severity"]) for finding in self.findings(*options)]


def disputed(answer):
    return {dispute["access"] for dispute in answer["disputes"]}


def scanned_secrets(repo, *options):
    return {secret["path"]: secret["by"] for secret in repo.json("scan", *options)["secrets"]}


def reason_rows(answer):
    return [
        (reason["stage"], reason["effect"], reason["applied"], reason["file"], reason["line"])
        for reason in answer["reasons"]
    ]


def presence(repo, path, *options):
    return repo.answer(path, *options)["presence"]


def presence_and_lines(repo, path, *options):
    answer = repo.answer(path, *options)
    return answer["presence"], answer.get("lines")


def claude_answer(project, path, *options):
    return project.answer(path, "--assistant", "claude-code", *options)


def current_chat(repo):
    return repo.json("a.py")["chat"]["id"]
