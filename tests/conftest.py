import errno
import os
import sys
from functools import partial

import pytest

from seeit.core.environment import Environment
from tests.support.editor_store import EditorStore
from tests.support.project import HAS_GIT, Project

_PREFIXES = ("GIT_", "XDG_", "CURSOR_", "CLAUDE_", "WSL_", "PRE_COMMIT", "CODEX_", "GEMINI_")
# The overview lists the exported variables that hold a key.
_KEY_WORDS = ("KEY", "TOKEN", "SECRET", "PASSWORD")
_NAMES = ("APPDATA", "COLUMNS", "FORCE_COLOR", "NO_COLOR")


@pytest.fixture(scope="session")
def rule_cache(tmp_path_factory):
    """The scanner's rules take seconds to compile, so all tests and workers share them."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if base.name.startswith("popen-") else base) / "rule-cache"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, rule_cache):
    """No test sees this machine's settings or chats."""
    scratch = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name.startswith(_PREFIXES) or name in _NAMES or any(word in name for word in _KEY_WORDS):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(scratch))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("SEEIT_DEBUG", "1")
    monkeypatch.setenv("KF_RULE_CACHE_DIR", str(rule_cache))
    return scratch


@pytest.fixture(autouse=True)
def platform(home, monkeypatch):
    """Call it with a platform's name to stand in for that platform."""
    current = Environment.current

    def pretend(name):
        def environment():
            return current()._replace(platform=name, system_root=str(home / "system"))

        monkeypatch.setattr(Environment, "current", environment)

    pretend(sys.platform)
    return pretend


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A project that is not a git repository."""
    root = tmp_path.resolve() / "shop"
    root.mkdir()
    monkeypatch.chdir(root)
    return Project(root)


@pytest.fixture
def repo(folder):
    if not HAS_GIT:
        # This is enough for seeit. A test that runs git is skipped when it does.
        return folder.write({".git/HEAD": "ref: refs/heads/main\n"})
    folder.git("init", "-q", "-b", "main")
    folder.git("config", "core.ignorecase", "false")
    folder.git("config", "core.autocrlf", "false")
    return folder


@pytest.fixture
def close(monkeypatch):
    """Call it with the end of a path to refuse that path, which a mode cannot do to the superuser."""

    def refuse(ending):
        def guarded(real, path=".", *arguments, **options):
            if str(path).replace(os.sep, "/").rstrip("/").endswith(ending):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path, *arguments, **options)

        for name in ("open", "scandir", "listdir"):
            monkeypatch.setattr(os, name, partial(guarded, getattr(os, name)))

    return refuse


@pytest.fixture
def store(repo):
    """The chat store of Cursor's editor, with a window open on the project."""
    return EditorStore(repo.root)
