"""Hostile ignore files. A regression shows as a hang, and the benchmarks have the times."""

import os

import pytest

from tests.support.project import disputed, posix_only
from tests.support.settings import BLOCK


@posix_only
@pytest.mark.parametrize("place", [BLOCK, f"lib/{BLOCK}"])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (getattr(os, "mkfifo", None), "a pipe"),
        (os.mkdir, "a folder"),
        (lambda path: os.symlink("/dev/zero", path), "a device"),
        (lambda path: os.symlink(BLOCK, path), "a symlink loop"),
        (lambda path: os.symlink("nowhere", path), "a symlink to nothing"),
    ],
)
def test_something_else_in_an_ignore_files_place(repo, place, make, cause):
    repo.touch("lib/a")
    make(place)
    assert disputed(repo.answer("lib/a")) == {"blocked"}
    assert cause in repo.run("lib/a").out
    assert f"{place}: it is {cause}" in repo.run("scan").err
    assert repo.rules() == [("bad-encoding", "error")]


def test_utf_16_fails_as_it_does_in_cursor_and_the_cause_is_named(repo):
    result = repo.write({BLOCK: "key\n".encode("utf-16")}).run("key")
    assert ("would be findable" in result.out, "UTF-16" in result.err) == (True, True)


@pytest.mark.parametrize(
    ("text", "limit"),
    [("#" * (10 * 2**20 + 1), "10 MB"), ("a\n" * 100_001, "100,000 lines")],
    ids=["bytes", "lines"],
)
@pytest.mark.parametrize("command", ["a", "scan", "check"])
def test_an_ignore_file_past_a_limit_is_refused(repo, text, limit, command):
    result = repo.write({BLOCK: text}).run(command)
    assert (result.code, limit in result.err) == (2, True)


# The workers take groups first, so these long cases are not left for the end.
@pytest.mark.xdist_group("hostile")
@pytest.mark.parametrize(
    ("text", "path", "access"),
    [
        ("*a" * 30 + "b", "a" * 200, "findable"),
        ("*[a]?" * 30 + "b", "a" * 200 + "b", "blocked"),
        ("**/a/" * 20 + "b", "a/" * 200 + "c", "findable"),
        ("".join(f"*x{number}?*\n" for number in range(50_000)), "x49999y", "blocked"),
        ("*\n!*/\n", "a/" * 1500 + "b", "blocked"),
    ],
    ids=["stars", "stars in a regex", "double stars", "lines", "levels"],
)
def test_hostile_patterns_below_the_limits(repo, text, path, access):
    assert repo.write({BLOCK: text}).access([path]) == {path: access}


def test_other_surprises_in_an_ignore_file_are_named(repo):
    assert "CR alone" in repo.write({BLOCK: "a\rb\r"}).run("a").err
    assert "accents are encoded another way" in repo.write({BLOCK: "cafe\u0301\n"}).run("caf\u00e9").out
