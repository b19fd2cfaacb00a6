"""Assistants that seeit does not model, and can only name."""

from seeit.assistants.base import UnreadIgnoreFile

# The files and folders at the root that show each to be in use.
SIGNS = {
    "Aider": (".aider.conf.yml", ".aiderignore"),
    "Amazon Q": (".amazonq",),
    "Augment": (".augment", ".augmentignore", ".augment-guidelines"),
    "Cline": (".clinerules", ".clineignore"),
    "Continue": (".continue", ".continueignore"),
    "Gemini Code Assist": (".aiexclude",),
    "GitHub Copilot": (".github/copilot-instructions.md", ".github/instructions", ".copilotignore"),
    "Goose": (".goosehints", ".gooseignore"),
    "JetBrains AI": (".junie", ".aiassistant", ".aiignore"),
    "Kilo Code": (".kilocode", ".kilocodeignore"),
    "Kiro": (".kiro",),
    "OpenCode": (".opencode", "opencode.json", "opencode.jsonc"),
    "Qwen Code": (".qwen", "QWEN.md", ".qwenignore"),
    "Roo Code": (".roo", ".roomodes", ".roorules", ".rooignore"),
    "Trae": (".trae",),
    "Warp": ("WARP.md",),
    "Windsurf": (".windsurf", ".windsurfrules", ".codeiumignore"),
}
UNREAD_IGNORE_FILES = (
    UnreadIgnoreFile(
        ".copilotignore",
        "Copilot reads it only in VS Code, and only for accounts with content exclusion, "
        "so set these paths under content exclusion on GitHub",
    ),
)
