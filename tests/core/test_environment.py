"""What is particular to Windows. `.ci/wine` runs those that need it."""

import os
import shutil

import pytest

from seeit.core.environment import Environment, local_path
from tests.support.project import CHECKOUT

windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")
TOKEN = "secrets/token.txt"


@pytest.mark.parametrize(
    ("written", "on_windows", "in_wsl"),
    [
        ("C:\\proj\\a", "c:/proj/a", "/mnt/c/proj/a"),
        ("/c:/proj/a", "c:/proj/a", "/mnt/c/proj/a"),
        ("file:///c%3A/proj/a", "c:/proj/a", "/mnt/c/proj/a"),
        ("\\\\?\\C:\\proj\\a", "c:/proj/a", "/mnt/c/proj/a"),
        ("/q/proj/a", "q:/proj/a", "/q/proj/a"),
        ("/cygdrive/q/a", "q:/a", "/cygdrive/q/a"),
        ("a. \\..\\b.yml.", "a/../b.yml", "a. /../b.yml."),
        ("\\\\?\\UNC\\host\\share\\a", "//host/share/a", "//host/share/a"),
        ("\\\\wsl.localhost\\Debian\\home\\a", "//wsl.localhost/Debian/home/a", "/home/a"),
    ],
)
def test_every_spelling_of_a_windows_path_becomes_one(written, on_windows, in_wsl):
    assert local_path(written, Environment("", "", "win32", {})) == on_windows
    assert local_path(written, Environment("", "", "linux", {"WSL_DISTRO_NAME": "Debian"})) == in_wsl


@windows_only
@pytest.mark.parametrize(
    "typed",
    [
        '"{root}\\secrets\\token.txt"',
        "'{root}\\secrets\\token.txt'",
        '"secrets\\token.txt"',
        "/{drive}{rest}/secrets/token.txt",
        "/{drive}:{rest}/secrets/token.txt",
        "\\\\?\\{root}\\secrets\\token.txt",
        "secrets/token.txt.",
        "secrets.\\TOKEN.txt",
        "secrets/token.txt::$DATA",
    ],
)
def test_every_spelling_gives_the_same_answer(folder, typed):
    folder.write({".cursorignore": f"/{TOKEN}\n", TOKEN: ""})
    typed = typed.format(
        root=folder.root, drive=folder.root.drive[0].lower(), rest=folder.root.as_posix()[2:]
    )
    assert folder.json("--stdin", stdin=typed.encode())["files"] == [folder.answer(TOKEN)]


def test_a_quoted_path_with_backslashes_is_not_taken_for_gits_escapes(folder):
    assert folder.touch(TOKEN).answer('"secrets\\token.txt"')["path"] == TOKEN


def test_wildcards_are_expanded_on_windows_alone(folder, platform):
    folder.touch("[id]/.env", "[id]/a.env", "i/b.env")
    platform("win32")
    assert list(folder.access(["[id]/*.env"], "--global-ignore", "*")) == ["[id]/.env", "[id]/a.env"]
    platform("linux")
    assert len(folder.access(["[id]/*.env"])) == 1


@windows_only
def test_a_store_on_a_share(folder):
    shutil.copy(CHECKOUT / "fixtures/chat.vscdb", "chat.vscdb")
    drive, rest = folder.root.drive[0], str(folder.root)[2:]
    store = f"\\\\localhost\\{drive}${rest}\\chat.vscdb"
    if not os.path.exists(store):
        pytest.skip("needs the drive's own share")
    assert folder.json("context", "--chat-store", store)["turns"] == 15
