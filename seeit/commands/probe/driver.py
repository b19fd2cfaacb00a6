"""One program in one folder, turn by turn, and the ways in which it is asked for files."""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Literal, NamedTuple

from seeit.assistants.program import Call, Json, Program
from seeit.commands.probe.scripted_model import ScriptedModel, Step

MARKER = "mk[0-9a-f]{10}"
SCRIPT = "print-files"
CUT_SHORT = "(?i)truncated|persisted-output|results limited"
NEEDS_APPROVAL = "haven't granted|Run outside of the sandbox"
# Programs trim a step whose results are large together.
_CALLS_IN_A_STEP = 10
# Runs the program with the arguments for a model's URL, and says how it failed, if it did.
Launch = Callable[[ScriptedModel, Callable[[str], list[str]]], str]


class Exchange(NamedTuple):
    """What reached the model in one turn. It holds the vendor's prompts, so it is never stored."""

    requests: list[Json]
    # With those of subagents, and those for titles and summaries.
    all_requests: list[Json]
    # As JSON text, for each call in order. It is empty if no result came.
    results: list[str]
    failure: str


class Driver:
    def __init__(self, program: Program, launch: Launch, flags: Sequence[str] = ()) -> None:
        self.program = program
        self._launch = launch
        self._flags = flags
        self._numbers = count(1)

    def numbered(self, steps: Sequence[Step]) -> list[Step]:
        return [[call._replace(id=f"call_{next(self._numbers)}") for call in step] for step in steps]

    def turn(
        self,
        prompt: str,
        steps: Sequence[Step] = (),
        *,
        resumes: bool = False,
        errand: Callable[[Json], Step | None] = lambda request: None,
    ) -> Exchange:
        program, steps = self.program, self.numbered(steps)
        model = ScriptedModel(program, steps, errand)
        failure = self._launch(
            model, lambda url: [*program.options(url), *self._flags, *program.turn(prompt, resumes)]
        )
        # The first telling counts, since later requests may trim old results.
        by_id = {
            id_: result
            for request in reversed(model.all_requests)
            for id_, result in program.results(request)
        }
        results = [json.dumps(by_id[call.id]) if call.id in by_id else "" for step in steps for call in step]
        failure = failure or ("it ended before it had made every call" if model.steps else "")
        return Exchange(model.requests, model.all_requests, results, failure)

    def ask(self, reads: Sequence[Call], others: Sequence[Call]) -> Exchange:
        """A new chat that makes the `reads`, and then each of the `others` alone."""
        batches = [list(reads[at : at + _CALLS_IN_A_STEP]) for at in range(0, len(reads), _CALLS_IN_A_STEP)]
        return self.turn("Look around.", [*batches, *([call] for call in others)])

    def mention(self, paths: Sequence[str]) -> Exchange:
        """A new chat, so that what the tools sent is never put down to a mention."""
        return self.turn(f"Look at {' '.join(map(self.program.mention, paths))} please.")

    def outcome_of_read(self, result: str, marker: str) -> Literal["yes", "no", "asks", "unknown"]:
        # Nobody is there to answer a question, but that is no refusal.
        if re.search(NEEDS_APPROVAL, result):
            return "asks"
        return "yes" if marker in result else "no" if re.search(self.program.refusal, result) else "unknown"


def script_for(paths: Sequence[str]) -> str:
    """It reads every file, and the command that runs it names none, so only the system can stop it."""
    lines = (
        f"echo \"<{number}:$(grep -aosE '{MARKER}' {shlex.quote(path)} | head -n 1)>\""
        for number, path in enumerate(paths)
    )
    return "\n".join(["#!/bin/sh", *lines, ""])


def printed_by_script(result: str) -> Mapping[int, str]:
    """For each file that the script tried, the marker that it found, if any."""
    return {int(number): marker for number, marker in re.findall(rf"<(\d+):({MARKER}|)>", result)}
