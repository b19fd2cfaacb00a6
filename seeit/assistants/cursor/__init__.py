"""Cursor: the editor and the CLI. Neither was run; all here is from its docs and from public reports."""

# After an `@`, these are not files.
RESERVED_MENTIONS = ("branch", "commit", "terminals", "chats", "browser")
