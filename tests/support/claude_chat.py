"""Invented Claude Code chats."""

import json
import re
import shutil
import subprocess
from datetime import UTC, datetime

from tests.support.planted import ENV
from tests.support.project import write_files


class ClaudeChat:
    def __init__(self, root):
        self.root = root
        self.lines = []

    def add(self, kind, content=None, **fields):
        """Append a line whose parent is the one before, and give its uuid."""
        parent = self.lines[-1]["uuid"] if self.lines else None
        line = {"type": kind, "uuid": f"u{len(self.lines)}", "parentUuid": parent, "cwd": str(self.root)}
        self.lines.append(line | ({"message": {"content": content}} if content else {}) | fields)
        return line["uuid"]

    def call(self, name, arguments, result=None, output="text", is_error=False, **fields):
        call = f"t{len(self.lines)}"
        self.add("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}], **fields)
        part = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": is_error}
        self.add("user", [part], toolUseResult=result, isSidechain=fields.get("isSidechain"))
        return call

    def run(self, command):
        """Run a command in bash, record it as Claude Code would, and give its output."""
        done = subprocess.run(
            [shutil.which("bash"), "-c", command],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        output = f"Exit code {done.returncode}\n{done.stdout}" if done.returncode else done.stdout
        self.call("Bash", {"command": command}, output=output.strip(), is_error=bool(done.returncode))
        self.lines[-1]["timestamp"] = datetime.now(UTC).isoformat()
        return output

    def read(self, path, first=1, count=10, **fields):
        return self.call(
            "Read",
            {"file_path": str(self.root / path)},
            {"file": {"startLine": first, "numLines": count}},
            **fields,
        )

    def compact(self, **metadata):
        before = self.lines[-1]["uuid"]
        self.add(
            "system",
            subtype="compact_boundary",
            parentUuid=None,
            logicalParentUuid=before,
            compactMetadata=metadata,
        )
        self.add("user", "the summary", isCompactSummary=True)

    def save(self, home, name="chat"):
        folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(self.root))
        write_files(folder, {f"{name}.jsonl": "".join(json.dumps(line) + "\n" for line in self.lines)})
        return folder / f"{name}.jsonl"


def started_chat(root):
    chat = ClaudeChat(root)
    chat.add("user", "look")
    return chat


def save_prompt(repo, home, text):
    chat = ClaudeChat(repo.root)
    chat.add("user", text)
    chat.save(home)


def chat_with(repo, *commands):
    """A chat that ran some commands, of which `cat .env` printed a password."""
    chat = started_chat(repo.write({".env": ENV}).root)
    for command in commands:
        chat.call("Bash", {"command": command}, output=ENV if command == "cat .env" else "")
    return chat
