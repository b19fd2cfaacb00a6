import pytest

from tests.support.claude_chat import started_chat
from tests.support.editor_store import (
    read,
    user,
)
from tests.support.planted import PASSWORD
from tests.support.project import presence
from tests.support.settings import FOR_CLAUDE

ENV = f"PORT=3000\nDB_PASSWORD={PASSWORD}\n"


@pytest.mark.parametrize(("others", "is_named"), [(10, False), (11, True)])
def test_the_answer_for_a_secret_says_that_older_chats_were_left_out(repo, home, others, is_named):
    for number in range(others + 1):
        started_chat(repo.root).save(home, f"chat{number}")
    result = repo.write({".env": ENV}).run("explain", ".env", *FOR_CLAUDE)
    assert ("only the 10 latest other chats" in result.err) == is_named


def test_only_the_ten_latest_other_chats_count(repo, store):
    for number in range(1, 13):
        store.chat(f"c{number}", [user(), read(f"é {number}.py")], updated=number)
    assert [presence(repo, f"é {number}.py") for number in (12, 2, 1)] == ["read", "elsewhere", "absent"]
