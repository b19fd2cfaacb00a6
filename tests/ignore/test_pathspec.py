"""Who matches what: pathspec, unless it is shown here to differ from git. Git gives the expected answers."""

import re
import subprocess
import sys
import warnings
from contextlib import suppress

import pytest
from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from seeit.ignore import glob as globs
from seeit.ignore.dialects import GIT, NPM_IGNORE
from seeit.ignore.glob import Glob, needs_fallback
from seeit.ignore.matcher import Matcher
from tests.support.project import posix_only


def git_ignores(repo, text, path):
    repo.write({".gitignore": text + "\n"})
    return subprocess.run(["git", "check-ignore", "-q", "--no-index", path], cwd=repo.root).returncode == 0


def pathspec_says(glob, name):
    """None if it raises or warns."""
    re.purge()
    with warnings.catch_warnings(action="error"), suppress(ValueError, re.error, FutureWarning):
        return GitIgnoreSpec.from_lines([f"/{glob}"]).match_file(name)
    return None


@posix_only
@pytest.mark.parametrize(
    ("text", "path"),
    [
        pytest.param("out\n!keep.txt", "out/keep.txt", id="a ! under an excluded folder"),
        pytest.param("d/**\n!d/keep.txt", "d/keep.txt", id="d/** leaves d open"),
        pytest.param("[[:upper:]]*.txt", "Up.txt", id="POSIX class"),
        pytest.param("[[:upper:]]*.txt", "low.txt", id="POSIX class, no match"),
        pytest.param("[\\]a]x", "]x", id="escape in brackets"),
        pytest.param("?.txt", "é.txt", id="? is one byte"),
        pytest.param("??.txt", "é.txt", id="two bytes"),
        pytest.param("a.txt\t", "a.txt", id="a trailing tab stays"),
        pytest.param("*\n!", "a", id="lone !"),
        pytest.param("end\\", "end", id="final backslash"),
        pytest.param("[z-a]", "z", id="backward range, first member"),
        pytest.param("[z-a]", "m", id="backward range"),
        pytest.param("*a" * 30 + "[b-c]", "a" * 60, id="many stars in a regex"),
        pytest.param("*a" * 30 + "b", "a" * 60, id="many stars"),
    ],
)
def test_matches_as_git_does(repo, text, path):
    assert bool(Matcher(text.split("\n")).covering(path)) == git_ignores(repo, text, path)


def test_a_double_star_that_does_not_stand_alone_is_one_star():
    assert Matcher(["a**/b"]).covering("ax/b")
    assert not Matcher(["a**/b"]).covering("ax/y/b")


@posix_only
@pytest.mark.parametrize(
    ("glob", "name"),
    [
        pytest.param("[[:upper:]]*", "Up", id="POSIX class"),
        pytest.param("[[a]?", "ab", id="[ in a bracket"),
        pytest.param("[\\]a]x", "]x", id="escape in a bracket"),
        pytest.param("[a/b]", "a", id="slash in a bracket"),
        pytest.param("[z-a]", "z", id="backward range"),
        *(pytest.param(f"[+{pair}a]", "+", id=pair) for pair in ("--", "&&", "||", "~~")),
    ],
)
def test_the_fallback_takes_only_brackets_that_pathspec_gets_wrong(repo, glob, name):
    expected = git_ignores(repo, glob, name)
    assert needs_fallback(glob, GIT)
    assert Glob(glob, GIT).matches(name) == expected != pathspec_says(glob, name)


@pytest.mark.parametrize("glob", ["[A]?", "\\A?"])
def test_under_ignorecase_git_does_not_lower_brackets_and_escapes(repo, glob):
    repo.git("config", "core.ignorecase", "true")
    ours = Glob(glob, GIT._replace(ignores_case=True)).matches("Ab")
    assert ours == git_ignores(repo, glob, "Ab") != pathspec_says(glob.lower(), "ab")


def test_pathspec_never_finishes_on_many_stars():
    glob = "*a" * 30 + "b"
    assert needs_fallback(glob, GIT)
    code = (
        f"import pathspec; spec = pathspec.GitIgnoreSpec.from_lines([{glob!r}]); "
        "print(flush=True); spec.match_file('a' * 200)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as child:
        # The wait begins once the pattern is compiled, so a slow start cannot pass for a hang.
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(timeout=1)
        child.kill()


@pytest.mark.parametrize("dialect", [GIT, NPM_IGNORE])
@pytest.mark.parametrize("glob", ["*.log", "a*", "*", "a?log", "[a-z].*", "[!b].l*g", "*.*o*", "\\a.*"])
def test_pathspec_decides_every_ordinary_wildcard(monkeypatch, glob, dialect):
    assert Glob(glob, dialect).matches("a.log")
    monkeypatch.setattr(globs, "_compile", globs._compile.__wrapped__)
    monkeypatch.setattr(GitIgnoreSpecPattern, "pattern_to_regex", lambda line: ("nothing", True))
    assert not Glob(glob, dialect).matches("a.log")
