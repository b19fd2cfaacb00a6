"""Each way in which pathspec alone differs from git. Git gives the expected answers."""

import subprocess

import pytest

from seeit.ignore.matcher import Matcher
from tests.support.project import posix_only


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
    repo.write({".gitignore": text + "\n"})
    is_ignored = (
        subprocess.run(["git", "check-ignore", "-q", "--no-index", path], cwd=repo.root).returncode == 0
    )
    assert bool(Matcher(text.split("\n")).covering(path)) == is_ignored


def test_a_double_star_that_does_not_stand_alone_is_one_star():
    assert Matcher(["a**/b"]).covering("ax/b")
    assert not Matcher(["a**/b"]).covering("ax/y/b")
