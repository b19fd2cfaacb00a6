import json
import random
from string import ascii_letters, digits

import pytest

import seeit
from tests.support.project import posix_only


@posix_only
def test_python_gets_no_key_from_a_pattern_that_looks_like_json(repo):
    token = "ghp_" + "".join(random.Random(1).choices(ascii_letters + digits, k=36))
    name = json.dumps({token: 1}, separators=(",", ":"))
    repo.write({".cursorignore": f"{name}\n"})
    (answer,) = seeit.explain(name, root=repo.root, isolated=True, verbatim=True, advice=False).files
    assert answer.verdict == "blocked"
    assert token not in repr(answer)


def test_the_python_entry_point_gives_what_the_command_gives(repo):
    repo.write({".cursorignore": "key\n"})
    (answer,) = seeit.explain(repo.root / "key", read_turns_ago=2).files
    expected = repo.answer("key", "--read-turns-ago", 2)
    assert isinstance(answer, seeit.Answer)
    assert (answer.verdict, answer.age.turns, answer.reasons[0].line) == (expected["verdict"], 2, 1)
    with pytest.raises(seeit.SeeitError, match="unknown assistant"):
        seeit.explain("key", assistant="nobody")
