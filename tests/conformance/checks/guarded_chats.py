"""Chats that were written with the guard on. The requests say whether the key was sent; seeit must agree."""

import json
import re
from contextlib import contextmanager

from seeit.secrets.guard.masks import NOTE
from tests.conformance.asking import asking
from tests.conformance.case import RunError
from tests.conformance.cases.guard import KEY
from tests.conformance.cases.guarded_chats import OTHER_TEXT
from tests.conformance.checks import chats, guard
from tests.conformance.checks.base import Difference
from tests.conformance.scrubbing import Scrubber
from tests.support.project import Project

_OWN_WORDS = (
    KEY,
    r"(?:DB_PASSWORD=)?\[seeit:[\w-]+\]",
    re.escape(NOTE),
    r"seeit's guard stopped this \w+|^cat live\.env$",
    # Output that was cut is no longer JSON.
    r"\\n|Warning: truncated output",
    r"The call did run, and this is its output\.",
)
# A long run of lines that are numbers.
_FILLER = r"(?<=\\n)(?:\d+\\+n){50,}"


def record(installed, chat):
    with guard._project(installed, chat) as driver:
        requests = ""
        for number, turn in enumerate(chat.turns):
            if number == chat.unguarded_turns:
                guard._install(driver, chat)
            steps, errand = [[call] for call in turn.calls], [[call] for call in turn.errand_calls]
            exchange = driver.turn(turn.prompt, steps, errand_steps=errand, resumes=number > 0, may_stop=True)
            requests += json.dumps(exchange.all_requests)
        scrubber = Scrubber(chat, _OWN_WORDS, always_kept=("api-request", "queue-operation"))
        kept = chats._store(driver, scrubber)
        # Where else the program keeps the key. seeit must see all that it would see on a real machine.
        home = driver.layout.home
        files = (path for folder in home.glob(".*/[pst]*") for path in folder.rglob("*") if path.is_file())
        holders = [path for path in files if KEY.encode() in path.read_bytes()]
        copies = sum(path.read_bytes().count(KEY.encode()) for path in holders)
        for path in holders:
            kept.setdefault(chats._shorten(f"~/{path.relative_to(home)}"), scrubber.scrub(path.read_text()))
    store = json.dumps(kept)
    if copies != store.count(KEY):
        raise RunError(f"the recording has {store.count(KEY)} of the key's {copies} copies in {holders}")
    return {
        "sent": {"the key": KEY in requests} | {name: line in requests for name, line in OTHER_TEXT.items()},
        "store": json.loads(re.sub(_FILLER, "", store).replace(KEY, "{KEY}")),
    }


@contextmanager
def replaying(assistant, chat, recording):
    with asking(assistant, chat.case) as asker:
        layout = asker.layout
        for name, content in recording["store"].items():
            text = content if isinstance(content, str) else "".join(map(chats._line, content))
            layout.write({chats._expand(name, layout): chats._expand(text, layout).replace("{KEY}", KEY)})
        if "customers.csv" in chat.case.files:
            layout.write({"seeit.toml": '[expect]\nblocked = ["customers.csv"]\n'})
        yield asker


def compare(assistant, chat, recording):
    was_sent, has_leaked = recording["sent"]["the key"], recording["sent"]["customers.csv"]
    with replaying(assistant, chat, recording) as asker:
        # An unproven key makes it exit with 2, which `asker` takes for no answer.
        leaks = Project(asker.start).run("leaks", "--format", "json").json
        printed = Project(asker.start).run("leaks")
        overview = asker.run("overview", "--leaks")
        answers = asker.explain(list({"live.env", *chat.shown}))
        window = asker.run("context")["files"]
    facts = [
        ("keys to rotate", was_sent, any(key["name"] == "DB_PASSWORD" for key in leaks["keys"])),
        ("unproven keys", chat.is_in_doubt, bool(leaks["unproven_keys"])),
        ("exit code", 2 if chat.is_in_doubt else int(was_sent or has_leaked), printed.code),
        ("advice to rotate", was_sent or chat.is_in_doubt, "Rotate" in printed.out),
        ("a private file", has_leaked, any(leak["path"] == "customers.csv" for leak in leaks["leaks"])),
        ("the overview's keys", was_sent, bool(overview["leaks"]["keys"])),
    ]
    if chat.is_counted is not None:
        is_kept_back = chat.is_counted and not (was_sent or chat.is_in_doubt)
        facts.append(("keys kept back", int(is_kept_back), leaks["keys_kept_back"]))
    for name, answer in answers.items():
        if not was_sent:
            facts.append((f"advice to rotate {name}", False, "Rotate" in json.dumps(answer["advice"])))
        if name in chat.shown:
            masks = {file["masked"] for file in window if file["path"] == name}
            facts.append((f"presence of {name}", "read", answer["presence"]))
            facts.append((f"masks of {name} in the window", {not was_sent}, masks))
            if not was_sent and name == "live.env":
                facts.append(("masked files", {name}, {leak["path"] for leak in leaks["masked"]}))
        elif not (was_sent or recording["sent"][name] or answer["presence"] == "injected"):
            facts.append((f"presence of {name}", True, answer["presence"] in ("absent", "unknown")))
    yield from (
        Difference(chat.name, about, str(seen), str(said)) for about, seen, said in facts if seen != said
    )
