import json

import pytest

from tests.support.codex_chat import said
from tests.support.planted import DB_ENV
from tests.support.project import write_files


@pytest.mark.parametrize(
    "files",
    [
        {".codex/sessions/rollout.jsonl": json.dumps({"type": "response_item", "payload": said(DB_ENV)[1]})},
        {".gemini/tmp/shop/chats/session.jsonl": '{"sessionId": "s", "projectHash": "h"}\n'},
    ],
)
def test_a_chat_of_no_known_project_is_named(repo, home, files):
    write_files(home, files)
    assert "does not record its project" in repo.run("leaks").err
