"""What Claude Code does with a file outside its start folder."""

from seeit.assistants.claude_code.settings import PROJECT
from seeit.assistants.settings import Settings
from seeit.ignore.policy import FixedOutcome, Safeguard
from seeit.parsers.records import field, texts
from seeit.workspace.tree import is_outside
from seeit.workspace.workspace import Workspace

_FENCE = "blockReadsOutsideWorkingDirectories"
_ASKS = FixedOutcome(
    "hides", "tested", "is outside the start folder: not searched, and read once you allow it"
)


def fence_file(files: list[Settings]) -> str:
    """The file that forbids such reads, if one does. No other file can lift that."""
    return next((each.file for each in files if field(each.values, "permissions", _FENCE) is True), "")


def fence_safeguards(files: list[Settings]) -> list[Safeguard]:
    name = "Claude Code's ban on reads outside the project"
    return [Safeguard(name, file, f"permissions.{_FENCE}")] if (file := fence_file(files)) else []


def outside_root(files: list[Settings], *, is_shell_closed: bool) -> FixedOutcome:
    if not (file := fence_file(files)):
        return _ASKS
    message = f"is outside the start folder, and {_FENCE} in {file} refuses a read"
    return FixedOutcome("blocks", "tested", message, ("terminal",) if is_shell_closed else ())


def added_folders(
    workspace: Workspace, files: list[Settings], otherwise: FixedOutcome
) -> dict[str, FixedOutcome]:
    """The project's shared file adds a folder only by the docs: run headless, it added none."""
    found: dict[str, FixedOutcome] = {}
    for file in sorted(files, key=lambda each: each.file == PROJECT):
        message = (
            f"is in a folder that additionalDirectories in {file.file} adds: "
            "read without asking, but not searched"
        )
        outcome = FixedOutcome("hides", "documented", message)
        if file.file == PROJECT and otherwise.effect == "blocks":
            outcome = otherwise._replace(
                doubt=f"additionalDirectories in {PROJECT} adds its folder once you trust the project"
            )
        for written in texts(file.values, "permissions", "additionalDirectories"):
            if is_outside(folder := workspace.written_folder(written)):
                found.setdefault(folder, outcome)
    return found
