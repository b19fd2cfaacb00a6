"""What Gemini CLI's hooks send, and what they take as an answer."""

from seeit.assistants.hooks import (
    Answer,
    Event,
    Hook,
    Hooks,
    Json,
    Moment,
    in_place_of_the_output,
    usual_event,
    usual_reply,
)
from seeit.core.environment import Environment
from seeit.core.records import field, text

_EVENTS = {
    "SessionStart": Hook("start"),
    "BeforeAgent": Hook("prompt"),
    "BeforeTool": Hook("before tool", "^(?:write_file|replace|run_shell_command|mcp_.*)$"),
    "AfterTool": Hook("after tool"),
}
# It puts the text of the mentioned files after this line, as part of the prompt.
_ATTACHMENTS = "\n--- Content from referenced files ---\n"
_KEPT_AT_THE_START, _KEPT_AT_THE_END = 8_000, 32_000


def _read(moment: Moment, sent: Json, environment: Environment) -> Event:
    event = usual_event(sent)
    if moment == "prompt":
        typed, _, attached = event.prompt.partition(_ATTACHMENTS)
        return event._replace(prompt=typed, output=attached, attaches_mentions=True)
    # The rest of a result is for the screen. Of a call that failed, the model may get either of these.
    parts = field(event.output, "llmContent") if isinstance(event.output, dict) else event.output
    texts = [_text_of(part) for part in (parts if isinstance(parts, list) else [parts])]
    texts.append(text(event.output, "error", "message"))
    return event._replace(output="\n".join(dict.fromkeys(filter(None, texts))))


def _text_of(part: object) -> str:
    return part if isinstance(part, str) else text(part, "text")


def _shortened(output: str) -> str:
    """It cuts a long output by itself, but not a reason, which could then fill the window."""
    if (surplus := len(output) - _KEPT_AT_THE_START - _KEPT_AT_THE_END) <= 0:
        return output
    gap = f"\n[{surplus:,} characters are left out here. Ask for a smaller part.]\n"
    return output[:_KEPT_AT_THE_START] + gap + output[-_KEPT_AT_THE_END:]


def _reply(name: str, answer: Answer) -> Json | None:
    return (
        usual_reply(answer)
        if answer.output is None
        else in_place_of_the_output(answer, _shortened(answer.output))
    )


HOOKS = Hooks(_EVENTS, _read, _reply)
