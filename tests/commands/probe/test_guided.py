import re
from pathlib import Path

import pytest

from tests.support.editor_store import EditorStore, read, terminal, tool, user
from tests.support.planted import PLAIN
from tests.support.project import posix_only


@pytest.fixture
def guide(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    repo.write(
        {".cursorignore": ".env\n*.key\n", ".env": PLAIN, "a.key": PLAIN, "b.key": PLAIN, "app.py": PLAIN}
    )
    return repo.json("probe", "--assistant", "cursor")["guided"]


def text_of(guide, name):
    return (Path(guide["folder"]) / name).read_text()


def reading(guide, name):
    return tool("read_file", {"targetFile": name}, {"contents": text_of(guide, name)})


def observed(result):
    return {
        file["path"]: {way: state for way, state in file["observed"].items() if state != "unknown"}
        for file in result.json["probes"][0]["files"]
    }


def test_the_prompt_names_each_file_and_gives_no_marker_away(guide):
    assert all(f'"{name}"' in guide["prompt"] for name in (".env", "a.key", "app.py"))
    assert not re.search("mk[0-9a-f]{10}", guide["prompt"])
    assert PLAIN not in text_of(guide, ".env")


def test_a_refusal_is_a_no_and_silence_is_unknown(repo, guide):
    bubbles = [
        user(),
        read(".env", status="error"),
        reading(guide, "app.py"),
        terminal("cat b.key", output=text_of(guide, "b.key")),
    ]
    EditorStore(Path(guide["folder"])).chat("one", bubbles)
    result = repo.run("probe", "--result", guide["folder"], "--format", "json")
    assert (result.code, Path(guide["folder"]).exists()) == (0, False)
    assert observed(result) == {
        ".env": {"read": "no"},
        "a.key": {},
        "b.key": {"terminal": "yes"},
        "app.py": {"read": "yes"},
    }


def test_a_blocked_file_that_was_read_is_a_disagreement(repo, guide):
    EditorStore(Path(guide["folder"])).chat("one", [user(), reading(guide, ".env"), reading(guide, "app.py")])
    result = repo.run("probe", "--result", guide["folder"])
    assert (result.code, '".cursorignore": ".env' in result.out) == (1, True)


@pytest.mark.parametrize(("names", "code"), [(["app.py"], 2), (["app.py", "a.key"], 1), (["a.key"], 2)])
def test_a_pasted_reply_stands_in_for_the_chat(repo, guide, names, code):
    reply = "".join(f"{name}: `{text_of(guide, name)}`" for name in names).encode("utf-16")
    assert repo.run("probe", "--result", guide["folder"], "--stdin", stdin=reply).code == code
    assert Path(guide["folder"]).exists() == ("app.py" not in names)


def test_no_chat_yet_keeps_the_twin_and_no_other_folder_is_ever_removed(repo, guide):
    assert [repo.run("probe", "--result", path).code for path in (guide["folder"], repo.root)] == [2, 2]
    assert Path(guide["folder"]).exists() and (repo.root / "app.py").exists()  # noqa: PT018


def test_an_assistant_that_seeit_does_not_know(repo, guide):
    guide = repo.write({".codeiumignore": ".env\n"}).json("probe", "--assistant", "windsurf")["guided"]
    assert text_of(guide, ".codeiumignore").startswith(".env\n")
    result = repo.run(
        "probe",
        "--result",
        guide["folder"],
        "--stdin",
        "--format",
        "json",
        stdin=(text_of(guide, "app.py") + text_of(guide, ".env")).encode(),
    )
    assert (result.code, observed(result)[".env"]) == (0, {"read": "yes"})
    assert repo.run("probe", "--assistant", "claude").code == 2


@posix_only
def test_the_guard_lets_the_markers_through_and_is_not_said_to_work(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    # Only a marker that looks random is taken for a key.
    monkeypatch.setattr("seeit.commands.probe.twin._new_marker", lambda: "mk3fa9c01b7e")
    names = (".env", "credentials.json", "a.key", ".env.local", "app.py")
    repo.write(dict.fromkeys(names, PLAIN) | {"CLAUDE.md": "@.env.local\n"})
    repo.run("guard", "--write", "--assistant", "claude-code")
    guide = repo.json("probe", "--guided", "--assistant", "claude-code")["guided"]
    reply = "".join(text_of(guide, name) for name in names)
    assert repo.run("guard", "--filter", "--root", guide["folder"], stdin=reply.encode()).out == reply
    result = repo.run("probe", "--result", guide["folder"], "--stdin", stdin=reply.encode())
    assert "a guided probe does not try it" in " ".join(result.out.split())
