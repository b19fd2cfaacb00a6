"""Skimming the other chats gives the same answers and notices as reading them in full."""

import json
import os
from random import Random

import pytest

from seeit.assistants.cursor.chats import editor_chat
from seeit.assistants.cursor.chats.editor_chat import EditorChat
from tests.support.editor_store import EditorStore, called, execute, read, terminal, tool, typed, user
from tests.support.project import posix_only

pytestmark = posix_only

TEXT = "the ledger is reconciled on the first day of the month\n"
SECRET = "DB_PASSWORD=harbor52Lwick9\n"
FILES = {
    "src/a.py": TEXT,
    "b.py": "b = 1\n",
    ".env": SECRET,
    "vault/c.txt": SECRET,
    ".cursorignore": "vault/\n",
}


def reply(**fields):
    return {"type": 2, "text": "done", **fields}


def reading(path, contents, name="read_file"):
    return tool(name, {"targetFile": path}, {"contents": contents})


def summary_up_to(bubble_id):
    return {"conversationSummary": {"truncationLastBubbleIdInclusive": bubble_id}}


def messages_for(root):
    """Each is a way in which a message can matter, or can seem to."""
    return [
        reply(),
        read("b.py"),
        read("src/a.py"),
        read(root / "src/a.py"),
        read((root / "src/a.py").as_uri()),
        read("shop/src/../src/a.py"),
        read("symlink"),
        read("hard-link"),
        read("linked-folder/a.py"),
        read("dangling"),
        read("src/a.py", status="error"),
        read("x/" * 3000),
        read(""),
        reading("b.py", TEXT + SECRET),
        reading("vault/c.txt", TEXT + SECRET),
        reading("b.py", TEXT, name="a_new_tool"),
        tool("a_new_tool", {"targetFile": "b.py"}),
        tool("read_file", {"path": "src/a.py"}),
        tool("read_file", {"targetFile": 1, "relativeWorkspacePath": "src/a.py"}),
        terminal("cat src/*.py .env", output=TEXT + SECRET),
        user(TEXT),
        reply(toolFormerData={"status": "completed"}),
        reply(toolFormerData={"name": "read_file", "status": "completed", "params": "{cut"}),
        reply(
            toolFormerData={"name": ["read_file"], "status": "completed", "params": {"targetFile": "b.py"}}
        ),
        reply(**summary_up_to("b1")),
        reply(**summary_up_to("lost")),
        reply(capabilityType=22),
    ]


@pytest.fixture
def store(folder):
    folder.write(FILES)
    os.symlink("src/a.py", "symlink")
    os.symlink("src", "linked-folder")
    os.symlink("gone.py", "dangling")
    os.link("src/a.py", "hard-link")
    return EditorStore(folder.root).chat("current", [user()], updated=9)


def assert_the_same(folder, monkeypatch):
    def reports():
        return [folder.json(path, "--assistant", "cursor") for path in ("src/a.py", ".env", "gone.py")]

    skimmed = reports()
    monkeypatch.setattr(EditorChat, "can_skim", False)
    assert skimmed == reports()
    monkeypatch.setattr(EditorChat, "can_skim", True)
    return skimmed[0]


def test_each_kind_of_message(folder, store, monkeypatch):
    presences = set()
    for message in messages_for(folder.root):
        store.chat("other", [user(), reply(), message, read("b.py")])
        presences.add(assert_the_same(folder, monkeypatch)["files"][0]["presence"])
    assert presences == {"absent", "elsewhere"}


@pytest.mark.parametrize("seed", range(5))
def test_random_chats(folder, store, monkeypatch, seed):
    random = Random(seed)
    for name in ("one", "two"):
        messages = [user(), read("b.py", call="first"), *random.choices(messages_for(folder.root), k=3)]
        state = store.state([typed("go on")], [called("first")]) if random.random() < 0.4 else ""
        order = random.choice(["plain", "chunked", "inline"])
        store.chat(name, messages, order=order, conversationState=state)
    assert_the_same(folder, monkeypatch)


WHOLE = json.dumps(reply())


@pytest.mark.parametrize("row", [None, "", "[]", WHOLE[:-1], WHOLE + "\0x", WHOLE[:-1] + ",}", b"\0" * 9])
def test_a_damaged_message_is_still_named(folder, store, monkeypatch, row):
    store.chat("other", [user(), reply()]).put({"bubbleId:other:b1": row})
    assert "chat other is incomplete" in assert_the_same(folder, monkeypatch)["notices"][-1]


@pytest.mark.parametrize("extra", [read("src/a.py"), summary_up_to("lost")])
def test_a_header_that_adds_to_its_row(folder, store, monkeypatch, extra):
    headers = [{"bubbleId": "b0", **extra}]
    store.chat("other", [reply()]).put({"composerData:other": {"fullConversationHeadersOnly": headers}})
    report = assert_the_same(folder, monkeypatch)
    assert report["notices"] or report["files"][0]["presence"] == "elsewhere"


def test_an_sqlite_without_json_functions(folder, store, monkeypatch):
    monkeypatch.setattr(editor_chat, "_REPLIES", editor_chat._REPLIES.replace("json_valid", "missing"))
    store.chat("other", [user(), read("src/a.py")])
    assert assert_the_same(folder, monkeypatch)["files"][0]["presence"] == "elsewhere"


def test_replies_and_reads_of_other_files_are_skipped(folder, store, monkeypatch):
    store.chat("other", [user(), reply(), read("b.py")])
    parsed = []
    message_of = editor_chat.message_of

    def recording(bubble, live, resolve):
        parsed.append(bubble["type"])
        return message_of(bubble, live, resolve)

    monkeypatch.setattr(editor_chat, "message_of", recording)
    assert folder.answer("src/a.py", "--assistant", "cursor")["presence"] == "absent"
    assert parsed == [1, 1]


def test_a_damaged_key_is_still_named(folder, store, monkeypatch):
    store.chat("other", [user()])
    execute(
        store.path, "INSERT INTO cursorDiskKV VALUES (CAST(? AS TEXT), ?)", (b"bubbleId:other:\xff", WHOLE)
    )
    assert "corrupt" in assert_the_same(folder, monkeypatch)["notices"][0]
