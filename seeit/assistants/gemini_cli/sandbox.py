"""The sandbox of `security.toolSandboxing`, which hides some files from Gemini CLI's shell.

A command may be given more paths, but neither that nor yolo mode uncovers a hidden file.
"""

import os
from collections.abc import Iterable
from itertools import product

from seeit.assistants.gemini_cli.settings import SANDBOX_STAGE
from seeit.assistants.settings import reads_own_settings
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT
from seeit.ignore.evaluator import built_in
from seeit.ignore.rules import IgnoreList, IgnoreSource

_STAGE = IgnoreSource(
    name=SANDBOX_STAGE,
    kind="env files in the sandbox",
    effect="limits",
    evidence="tested",
    dialect=GIT._replace(files_only=True),
    closes=("terminal",),
    verb="keeps the terminal from reading",
    sees_link_names=False,
)
_ENV_NAMES = (".env", ".env.*")
_LEVELS = ("/", "/*/", "/*/*/")
_NOT_ENTERED = (".git", "node_modules", ".venv", "__pycache__", "dist", "build")


def sandbox_sources(
    workspace: Workspace, geminiignore: IgnoreSource, included: Iterable[str]
) -> tuple[list[IgnoreSource], list[IgnoreList]]:
    """What the sandbox hides: the env files near the top, and what `.geminiignore` lists."""
    env_files = _STAGE
    if doubt := _doubt(workspace):
        workspace.add_notice(f"Gemini CLI's sandbox is switched on, but {doubt}")
        verb = "may keep the terminal from reading"
        env_files = _STAGE._replace(closes=(), may_close=("terminal",), verb=verb)
    listed = env_files._replace(
        kind="geminiignore in the sandbox", dialect=geminiignore.dialect, file_name=geminiignore.file_name
    )
    patterns = [level + name for level, name in product(_LEVELS, _ENV_NAMES)]
    patterns += [f"!**/{folder}/**/{name}" for folder, name in product(_NOT_ENTERED, _ENV_NAMES)]
    lists = [
        built_in(env_files, patterns, "sandbox's built-in list", folder)
        for folder in ["", *included]
        if os.path.basename(workspace.absolute(folder)) not in _NOT_ENTERED
    ]
    return [listed, env_files], lists


def _doubt(workspace: Workspace) -> str:
    """Why the sandbox may not work on this machine as it was seen to."""
    environment = workspace.environment
    if not reads_own_settings(workspace):
        return ""
    if environment.platform != "linux":
        return "what it hides was tested only on Linux"
    return "" if environment.has_on_its_path("bwrap") else "its commands fail until bwrap is installed"
