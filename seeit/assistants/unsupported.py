"""Ignore files for assistants that seeit does not otherwise model, and that protect nothing."""

from seeit.assistants.base import UnreadIgnoreFile

UNREAD_IGNORE_FILES = (
    UnreadIgnoreFile(
        ".copilotignore",
        "Copilot reads it only in VS Code, and only for accounts with content exclusion, "
        "so set these paths under content exclusion on GitHub",
    ),
)
