"""One program in one workspace, turn by turn."""

import itertools
import json
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.conformance.case import RunError
from tests.conformance.isolation import INSIDE, SOCKET, run_isolated
from tests.conformance.layout import lay_out
from tests.conformance.scripted_model import ScriptedModel


class NotStartedError(RunError):
    pass


class Exchange(NamedTuple):
    """What reached the model in one turn, as JSON text. It holds vendors' prompts: never store it."""

    requests: list[str]
    # With subagents' requests, and those for summaries.
    all_requests: list[str]
    # One for each call, in order.
    results: list[str]


class Driver:
    def __init__(self, installed, case, layout):
        self.installed, self.case, self.layout = installed, case, layout
        self._numbers = itertools.count(1)

    def turn(self, prompt, steps=(), *, errand_steps=(), resume=False):
        program, case = self.installed.program, self.case
        steps = self._prepared(steps)
        model = ScriptedModel(program, steps, self._prepared(errand_steps))
        variables = {name: INSIDE.expand(value) for name, value in case.variables.items()}
        with model.listening(self.layout.base / SOCKET):
            done = run_isolated(
                program.command(prompt, case.flags, resume),
                layout=self.layout,
                packages=self.installed.packages,
                start=case.start,
                installed=case.installed,
                variables={**program.variables, **variables},
            )
        complaint = f"exit code {done.returncode}: {(done.stdout + done.stderr)[-1500:]}"
        if not model.requests:
            raise NotStartedError(f"no request was made; {complaint}")
        if done.returncode != 0 or model.steps or model.errand_steps:
            raise RunError(f"the turn did not reach its end; {complaint}")
        return Exchange(
            requests=[json.dumps(request) for request in model.requests],
            all_requests=[json.dumps(request) for request in model.all_requests],
            results=_results(program, model.requests, steps),
        )

    def _prepared(self, steps):
        return [[self._ready(call) for call in step] for step in steps]

    def _ready(self, call):
        arguments = json.loads(INSIDE.expand(json.dumps(call.arguments)))
        return call._replace(id=f"call_{next(self._numbers)}", arguments=arguments)


def _results(program, requests, steps):
    # The first telling counts, since later requests may trim old results.
    by_id = {id_: result for request in reversed(requests) for id_, result in program.results(request)}
    calls = [call for step in steps for call in step]
    # A result that fills the window is summarized before it is sent.
    if lost := [call for call in calls if call.id not in by_id and not call.fills_window]:
        raise RunError(f"no result for {lost[0]}")
    return [json.dumps(by_id.get(call.id)) for call in calls]


@contextmanager
def driving(installed, case):
    with tempfile.TemporaryDirectory(prefix="seeit-case-") as folder:
        layout = lay_out(case, Path(folder), seen_as=INSIDE)
        layout.write(installed.program.own_files(case))
        yield Driver(installed, case, layout)
