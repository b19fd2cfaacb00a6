import os
import shutil
import subprocess

import pytest

from tests.support.project import unavailable


def test_many_braces_are_expanded_as_ripgrep_does(repo):
    if not shutil.which("rg"):
        unavailable("needs rg")
    names = ["a1.x", "e5.z", "f1.x", "a1.w"]
    repo.write({".ignore": "{a,b,c,d,e}{1,2,3,4,5}.{x,y,z}\n"}).touch(*names)
    listing = subprocess.run(
        ["rg", "--files", "."], cwd=repo.root, capture_output=True, text=True, check=True
    )
    found = {os.path.basename(path) for path in listing.stdout.split()}
    assert repo.access(names) == {name: "findable" if name in found else "hidden" for name in names}


@pytest.mark.parametrize("text", ["{a,b}" * 10 + "\n", ("{a,b}" * 9 + "\n") * 200], ids=["a line", "a file"])
def test_braces_past_the_limit_give_no_answer(repo, text):
    result = repo.write({".ignore": text}).run("explain", "a")
    assert (result.code, result.out) == (2, "")
    assert "the braces in .ignore stand for too many patterns" in result.err
