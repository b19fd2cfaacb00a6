"""What Cursor's hooks send, and what they take as an answer, by its docs."""

from seeit.assistants.hooks import Answer, Event, Hook, Hooks, Json, Moment
from seeit.core.environment import Environment, local_path
from seeit.core.records import first_text, items, parse_record, text, texts

_EVENTS = {
    "beforeSubmitPrompt": Hook("prompt"),
    "beforeReadFile": Hook("before read"),
    "beforeTabFileRead": Hook("before read"),
    "preToolUse": Hook("before tool", "Shell|Write|MCP:.*"),
    # Only an MCP tool's output can be replaced.
    "postToolUse": Hook("after tool", "MCP:.*"),
}


def _read(moment: Moment, sent: Json, environment: Environment) -> Event:
    # Its own folder is the current one for the user's hooks.
    roots = [local_path(root, environment) for root in texts(sent, "workspace_roots")]
    holders = [sent, sent.get("tool_input"), *(items(sent, "attachments") if moment == "prompt" else ())]
    files = [path for holder in holders if (path := first_text(holder, "file_path", "filePath"))]
    around = [root for root in roots if files and files[0].startswith(f"{root}/")]
    output = sent.get("content") if moment == "before read" else sent.get("tool_output")
    return Event(
        chat=text(sent, "conversation_id"),
        folder=next(iter(around + roots), environment.home),
        prompt=text(sent, "prompt"),
        written=sent.get("tool_input"),
        output=(parse_record(output) or output) if moment == "after tool" else output,
        files=files,
    )


def _reply(name: str, answer: Answer) -> Json | None:
    moment = _EVENTS[name].moment
    if moment == "prompt":
        said = answer.refusal or answer.notice
        return {"continue": not answer.refusal} | ({"user_message": said} if said else {})
    if moment == "after tool":
        return _replacement(answer.refusal or answer.output, answer.note)
    if answer.refusal:
        messages = {"beforeReadFile": ["user_message"], "preToolUse": ["user_message", "agent_message"]}
        return {"permission": "deny"} | dict.fromkeys(messages.get(name, []), answer.refusal)
    # A read needs this word in order to go on. It lifts no block, and no read waits for approval.
    return {"permission": "allow"} if moment == "before read" else None


def _replacement(output: object, note: str) -> Json | None:
    if output is None:
        return None
    # It must be an object, as an MCP tool's result is.
    if isinstance(output, str):
        output = [{"type": "text", "text": output}]
    result = output if isinstance(output, dict) else {"content": output}
    return {"updated_mcp_tool_output": result, "additional_context": note}


HOOKS = Hooks(_EVENTS, _read, _reply)
