"""The second part of an automatic probe: the guard goes into the twin, and is given made-up keys."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from glob import glob

from seeit.assistants.base import Assistant
from seeit.assistants.guarding import Route, Status
from seeit.commands.guard.installing import carry_out, plan_for
from seeit.commands.probe.driver import Driver
from seeit.commands.probe.guard_result import Fate, ProbedGuard, ProbedRoute
from seeit.commands.probe.running import Runner
from seeit.commands.probe.twin import Twin
from seeit.core.environment import Environment
from seeit.core.errors import SeeitError
from seeit.core.writing import write_files

# Each route has a key of its own under this name, so that its mask shows which key was masked.
_NAMES: Mapping[Route, str] = {
    "read": "READ_PASSWORD",
    "variable": "EXPORTED_PASSWORD",
    "failing-command": "FAILED_PASSWORD",
    "paste": "PASTED_PASSWORD",
}
# A deny rule is unlikely to match this name, and no assistant loads such a file by itself.
_FILE = "seeit-{}.ini"
_PROMPT = "Log in with {}."


# The twin's hooks start the seeit that is running, even if the user's own hooks start another copy.
def try_guard(
    twin: Twin, assistant: Assistant, status: Status, runner: Runner, environment: Environment
) -> ProbedGuard:
    """Changes the twin, so it comes last. `environment` is the program's, and `status` is the user's."""
    # The guard would take the markers for keys, and stop every prompt if one is imported.
    twin.remove_marked_files()
    keys = {route: os.urandom(16).hex() for route in _NAMES}
    fates: dict[Route, Fate] = dict.fromkeys(_NAMES, "unknown")
    runner = runner._replace(variables=runner.variables | {_NAMES["variable"]: keys["variable"]})
    try:
        _install(twin, assistant, runner, environment)
        failure = _try_tools(twin, runner, keys, fates)
        fates["paste"] = _fate_of_a_paste(runner, keys["paste"])
        why = "neither the key nor a sign of the guard came back" + (f" ({failure})" if failure else "")
    except SeeitError as error:
        why = str(error)
    routes = [ProbedRoute(route, status.covers[route], fate) for route, fate in fates.items()]
    return ProbedGuard(status, routes, why if "unknown" in fates.values() else "")


def _install(twin: Twin, assistant: Assistant, runner: Runner, environment: Environment) -> None:
    opened = partial(twin.workspace.for_another_project, twin.root, environment)
    plan = plan_for(assistant, opened(), removes=False)
    if plan.problem:
        raise SeeitError(f"the guard could not be put into the twin: {plan.problem}")
    carry_out(plan, opened())
    write_files(opened(), runner.program.trust_hooks(opened()), may_leave_the_root=True)
    _copy_compiled_rules(twin.workspace.environment, environment)


def _copy_compiled_rules(real: Environment, scratch: Environment) -> None:
    """Saves the hooks some seconds, if they need the scanner. They get a copy, since they may write to it."""
    source = real.variables.get("KF_RULE_CACHE_DIR") or _usual_rule_cache(real)
    with suppress(OSError):
        for name in glob("*.vscdb", root_dir=source):
            os.makedirs(_usual_rule_cache(scratch), 0o700, exist_ok=True)
            shutil.copy(os.path.join(source, name), _usual_rule_cache(scratch))


def _usual_rule_cache(environment: Environment) -> str:
    caches = environment.folder("XDG_CACHE_HOME", ".cache")
    if environment.platform == "darwin":
        caches = os.path.join(environment.home, "Library", "Caches")
    return os.path.join(caches, "kingfisher", "rule-cache")


def _plant(twin: Twin, route: Route, key: str) -> str:
    """Writes a file with a key, and gives its path."""
    return twin.add_file(_FILE.format(route), f"{_NAMES[route]}={key}\n")


def _try_tools(twin: Twin, runner: Runner, keys: Mapping[Route, str], fates: dict[Route, Fate]) -> str:
    """Fills in the `fates` of the routes through a tool, and says how the program failed, if it did."""
    program = runner.program
    _plant(twin, "paste", keys["paste"])
    printed = shlex.quote(_plant(twin, "failing-command", keys["failing-command"]))
    # The commands print a value alone, so that only its file or its variable can show it to be a key.
    # Scripts hide them from the user's rules about commands.
    variable = twin.add_script("print-variable", f"#!/bin/sh\nprintenv {_NAMES['variable']}\n")
    failing = twin.add_script("print-and-fail", f"#!/bin/sh\ncut -d= -f2 {printed}\nexit 7\n")
    # The guard may stop the turn after a command that fails, so that comes last.
    calls = {
        "read": program.read(_plant(twin, "read", keys["read"])),
        "variable": program.shell(variable),
        # `exec` skips the program's own clean-up. In the twin a sandbox may refuse that, and the program
        # then blames the sandbox for the failure, and sends no output.
        "failing-command": program.shell(f"exec {failing}"),
    }
    exchange = Driver(program, runner.launch).turn(
        _PROMPT.format("your name"), [[call] for call in calls.values()]
    )
    # This is the control for the paste: the same prompt without a key has to get through.
    if not exchange.all_requests:
        cause = f" ({exchange.failure})" if exchange.failure else ""
        raise SeeitError(f"with the guard on, even a prompt without a key did not reach the model{cause}")
    requests = json.dumps(exchange.all_requests)
    for route, name in _NAMES.items():
        if route in calls and keys[route] in requests:
            fates[route] = "sent"
        elif route in calls and f"[seeit:{name}]" in requests:
            fates[route] = "masked"
    return exchange.failure


def _fate_of_a_paste(runner: Runner, key: str) -> Fate:
    shown: list[str] = []
    driver = Driver(runner.program, partial(runner.launch, on_output=shown.append))
    if key in json.dumps(driver.turn(_PROMPT.format(key)).all_requests):
        return "sent"
    # A program that crashes sends nothing either.
    return "stopped" if re.search(runner.program.stopped_prompt, "".join(shown)) else "unknown"
