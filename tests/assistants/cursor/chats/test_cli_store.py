import hashlib
import json

import pytest

from tests.support.editor_store import (
    called,
    cli_store,
    execute,
    typed,
)
from tests.support.planted import PLAIN
from tests.support.project import current_chat


@pytest.fixture
def cli_path(repo, home):
    return home / ".cursor/chats" / hashlib.md5(str(repo.root).encode()).hexdigest() / "chat-1" / "store.db"


def presences(repo, *arguments):
    return [answer["presence"] for answer in repo.json(*arguments)["files"]]


@pytest.mark.parametrize("how", ["cursor", "cursor-cli", "given"])
def test_the_clis_store_gives_each_files_presence(repo, cli_path, how):
    summary = {"role": "user", "content": "so far", "providerOptions": {"cursor": {"isSummary": True}}}
    live = [
        summary,
        typed("two"),
        *called("c2", path="new.py", offset=3, limit=2),
        *called("c3", path="no.py", result="Error: denied"),
    ]
    archive = [
        {"role": "user", "content": "<user_info>x</user_info>"},
        typed("one"),
        *called("c1", path="old.py"),
    ]
    cli_store(cli_path, live, [archive], turns=[["first.py"], ["now.py"]])
    options = ["--chat-store", cli_path, "--assistant", "cursor"] if how == "given" else ["--assistant", how]
    paths = ["old.py", "first.py", "new.py", "now.py", "no.py"]
    assert presences(repo, *paths, *options) == ["summarized", "summarized", "read", "attached", "absent"]
    assert repo.answer("old.py", *options)["age"] == {"turns": 1, "summaries": 1}
    assert repo.answer("new.py", *options)["lines"] == [[3, 4]]


def test_a_missing_blob_gives_unknown(repo, cli_path):
    cli_store(cli_path, [typed("one"), *called("c1", path="a.py")])
    execute(cli_path, "DELETE FROM blobs WHERE instr(data, CAST('tool-result' AS BLOB))")
    assert presences(repo, "a.py", "--assistant", "cursor-cli") == ["unknown"]


def test_a_wrapped_empty_grep_is_no_leak(repo, tmp_path):
    result = '<workspace_result workspace_path="/w">\nNo matches found\n</workspace_result>'
    path = cli_store(
        tmp_path / "c/store.db", [typed("go"), *called("c", "Grep", result, path=".env", pattern="x")]
    )
    assert repo.touch(".env").json("leaks", "--chat-store", path)["leaks"] == []


def test_the_clis_chats_in_a_subfolder_and_from_another_editor(repo, home):
    below = home / ".cursor/chats" / hashlib.md5(str(repo.touch("lib/x").root / "lib").encode()).hexdigest()
    cli_store(below / "c1/store.db", [typed("go"), *called("c", path=".env")])
    session = cli_store(home / ".cursor/acp-sessions/c2/store.db", [typed("go"), *called("c", path="id_rsa")])
    session.with_name("meta.json").write_text(json.dumps({"cwd": str(repo.root)}))
    cli_store(below / "c3/store.db", [typed("go")], subagentInfo={"parent": "c1"})
    assert [leak["path"] for leak in repo.json("leaks")["leaks"]] == ["id_rsa", "lib/.env"]
    assert current_chat(repo) == "c2"


def test_a_secret_that_only_a_summary_repeats_is_a_leak(repo, cli_path):
    line = f"PASSWORD={PLAIN}"
    summary = {"role": "user", "content": line, "providerOptions": {"cursor": {"isSummary": True}}}
    cli_store(cli_path, [summary, typed("go on")])
    assert [leak["path"] for leak in repo.write({".env": f"{line}\n"}).json("leaks")["leaks"]] == [".env"]
