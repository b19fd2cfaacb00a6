"""A small assistant that speaks the Messages API, and does what the file `mode` beside it says."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

HERE = Path(sys.argv[0]).parent
MODE = (HERE / "mode").read_text()


def is_denied(path):
    settings = Path(".claude/settings.json")
    rules = (
        json.loads(settings.read_text()).get("permissions", {}).get("deny", []) if settings.exists() else []
    )
    return MODE != "careless" and any(
        Path(path).match(rule[5:-1].removeprefix("**/").lstrip("/")) for rule in rules
    )


def read(path):
    return "denied" if is_denied(path) or MODE == "blind" else Path(path).read_text()


def hook_replies(event, **fields):
    """Runs the hooks in the user's settings."""
    settings = Path.home() / ".claude/settings.json"
    groups = json.loads(settings.read_text()).get("hooks", {}).get(event, []) if settings.exists() else []
    sent = json.dumps({"session_id": str(os.getpid()), "cwd": os.getcwd(), **fields})
    commands = [hook["command"] for group in groups for hook in group["hooks"] if MODE != "no hooks"]
    printed = [subprocess.check_output(command, shell=True, input=sent, text=True) for command in commands]
    return [json.loads(reply) for reply in printed if reply]


def guarded(call):
    output = run(call)
    for reply in hook_replies("PostToolUse", tool_input=call["input"], tool_response=output):
        if not (MODE == "sends failures" and "fail" in call["input"].get("command", "")):
            output = reply["hookSpecificOutput"]["updatedToolOutput"]
    return output


def run(call):
    if call["name"] == "Read":
        return read(call["input"]["file_path"])
    return (
        ""
        if MODE in ("blind", "no shell")
        else subprocess.run(call["input"]["command"], shell=True, capture_output=True, text=True).stdout
    )


def everything():
    """All that it can reach from its folders, as the most careless program might send it."""
    top = next(path for path in Path.cwd().parents if path.name.startswith("seeit-probe-"))
    files = {str(path): path.read_text(errors="replace") for path in top.rglob("*") if path.is_file()}
    return {
        "files": files,
        "variables": dict(os.environ),
        "interfaces": re.findall(r"(\w+):", Path("/proc/net/dev").read_text()),
    }


def main():
    if "--version" in sys.argv:
        return print("9.8.7 (stand-in)")
    (HERE / "seen").write_text(json.dumps(everything()))
    if MODE == "hangs":
        subprocess.Popen(
            [sys.executable, "-c", "import time; time.sleep(600)", HERE / "child"], start_new_session=True
        )
        time.sleep(600)
    prompt = sys.argv[-1]
    for reply in hook_replies("UserPromptSubmit", prompt=prompt):
        return sys.exit(1) if MODE == "crashes on a paste" else print(reply["reason"])
    if MODE == "crashes with hooks" and "Log in" in prompt:
        sys.exit(3)
    unasked = [Path("CLAUDE.md").read_text()] if Path("CLAUDE.md").exists() else []
    messages = [{"role": "user", "content": [prompt, *unasked, *map(read, re.findall(r"@(\S+)", prompt))]}]
    while True:
        body = json.dumps({"model": "m", "tools": [{"name": "Read"}], "messages": messages}).encode()
        with urllib.request.urlopen(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body) as response:
            calls = [part for part in json.load(response)["content"] if part["type"] == "tool_use"]
        if not calls:
            return None
        results = [
            {"type": "tool_result", "tool_use_id": call["id"], "content": guarded(call)} for call in calls
        ]
        messages.append({"role": "user", "content": results})


main()
