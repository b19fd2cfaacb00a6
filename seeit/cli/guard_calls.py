"""The two forms of `seeit guard` that assistants run: `--hook ASSISTANT EVENT` and `--run FOLDER COMMAND...`.

Users' settings hold the first form, so it has to stay as it is.
"""

import json
import os
import sys
from functools import partial

from seeit.assistants import NAMES, hooks_of
from seeit.assistants.hooks import Answer, Event
from seeit.cli import CANNOT_ANSWER
from seeit.core import limits
from seeit.core.environment import Environment


def run_for_an_assistant(option: str, *arguments: str) -> int:
    if option == "--run" and len(arguments) > 1:
        from seeit.commands.guard.shell import run_masked

        return run_masked(arguments[0], arguments[1:])
    if option == "--hook" and len(arguments) == 2:
        assistant, name = arguments
        if assistant in NAMES and name in hooks_of(assistant).events:
            sys.stdout.buffer.write(_reply_to(assistant, name))
            sys.stdout.buffer.flush()
            return 0
    print(
        f"seeit: error: `seeit guard --write` sets up {option}, which is not for use by hand", file=sys.stderr
    )
    return CANNOT_ANSWER


def _reply_to(assistant: str, name: str) -> bytes:
    """The reply to the event on standard input. Whatever goes wrong, it is one that the assistant obeys."""
    from seeit.commands.guard.answering import Guard, withheld
    from seeit.core.processes import made_in_time
    from seeit.core.records import parse_record

    hooks = hooks_of(assistant)
    moment = hooks.events[name].moment
    event: Event | None = None

    def reply(answer: Answer) -> bytes:
        if answer.refusal or answer.notice:
            from seeit.cli.output.terminal import printable

            # They name files, and go to a terminal.
            answer = answer._replace(refusal=printable(answer.refusal), notice=printable(answer.notice))
        fields = hooks.reply(name, answer)
        return json.dumps(fields).encode() if fields else b""

    def answered(event: Event, environment: Environment) -> bytes:
        try:
            return reply(Guard(assistant, event, environment).answer(moment))
        except Exception as error:
            return reply(withheld(moment, event, _cause_of(error)))

    try:
        data = sys.stdin.buffer.read()
        if not isinstance(sent := parse_record(data), dict):
            return reply(withheld(moment, None, "the hook's input is not a JSON object"))
        environment = Environment.current(os.sep)
        if (event := hooks.read(moment, sent, environment)) is None:
            return b""
        if len(data) > limits.HOOK_INPUT_BYTES:
            return reply(
                withheld(moment, event, f"it is over the limit of {limits.HOOK_INPUT_BYTES >> 20} MB")
            )
        # An assistant sends the output if a hook crashes or runs out of time, so a child does the work.
        result = made_in_time(partial(answered, event, environment), limits.HOOK_SECONDS)
        if result is None:
            return reply(
                withheld(moment, event, f"its search crashed, or took over {limits.HOOK_SECONDS} seconds")
            )
        return result
    except Exception as error:
        return reply(withheld(moment, None, _cause_of(error)))


def _cause_of(error: Exception) -> str:
    # Only the system's own words are safe to show. Any other message could quote the output.
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"it cannot use {error.filename} ({error.strerror.lower()})"
    return f"it had an internal error ({type(error).__name__})"
