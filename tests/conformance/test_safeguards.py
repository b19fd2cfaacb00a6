"""The suite never runs a program that could reach a network, and never records silence as a block."""

import subprocess

import pytest
from click.testing import CliRunner

from seeit.commands.probe.driver import ScriptedModel
from tests.conformance import command, driver, observe
from tests.conformance.case import Case, RunError, marked, marker
from tests.conformance.cases import chats
from tests.conformance.install import Installed
from tests.conformance.programs import PROGRAMS
from tests.conformance.scrubbing import Scrubber
from tests.support.project import linux_only

pytestmark = linux_only


@pytest.mark.parametrize(
    ("bwrap", "complaint"),
    [
        (None, "is not installed"),
        ("echo 'No permissions to create a namespace' >&2; exit 1", "No permissions"),
        ("echo lo; echo eth0", "eth0"),
        ("exit 0", "would have"),
    ],
)
def test_it_refuses_to_run_where_it_cannot_cut_off_the_network(tmp_path, monkeypatch, bwrap, complaint):
    if bwrap:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{bwrap}\n")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    # Root would run the stand-in as a user who cannot enter tmp_path.
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr(command, "install", lambda *_, **__: pytest.fail("it went on"))
    result = CliRunner().invoke(command.main)
    assert result.exit_code == 2
    assert "cannot cut off the network" in result.stderr
    assert complaint in result.stderr


@pytest.fixture
def observe_with(monkeypatch):
    """Observes the reads of a stand-in for Codex, which gives these results by call id."""

    def run(results, *, exit_code=0, requests=2):
        models = []

        def make_model(*arguments):
            models.append(ScriptedModel(*arguments))
            return models[-1]

        def program(*_, **__):
            outputs = [
                {"type": "call_output", "call_id": id_, "output": text} for id_, text in results.items()
            ]
            for _ in range(requests):
                models[-1].answer("/responses", {"tools": ["exec"], "input": outputs})
            return subprocess.CompletedProcess([], exit_code, "", "")

        monkeypatch.setattr("seeit.commands.probe.driver.ScriptedModel", make_model)
        monkeypatch.setattr(driver, "run_isolated", program)
        return observe.observe(Installed(PROGRAMS["codex"], "0", None), Case("a", marked("pin"), ("read",)))

    return run


_BLOCK = {"call_1": "Permission denied", "call_2": marker(observe.CONTROL)}


def test_a_refusal_beside_a_control_file_that_arrives_is_a_block(observe_with):
    assert observe_with(_BLOCK) == {"pin": {"read": False}}


@pytest.mark.parametrize(
    ("results", "options", "complaint"),
    [
        (_BLOCK, {"requests": 0}, "no request"),
        (_BLOCK, {"exit_code": 1}, "did not reach its end"),
        ({"call_2": _BLOCK["call_2"]}, {}, "no result"),
        (_BLOCK | {"call_1": "Out of memory"}, {}, "neither read nor refused"),
        (_BLOCK | {"call_2": "Permission denied"}, {}, "control file did not arrive"),
    ],
)
def test_a_broken_run_is_not_a_block(observe_with, results, options, complaint):
    with pytest.raises(RunError, match=complaint):
        observe_with(results, **options)


def test_a_chat_keeps_the_cases_text_and_loses_all_other_prose():
    own = f"2\theron_token={marker('whole.txt')}"
    record = {
        "id": "a-1",
        "tools": [{"name": "x"}],
        "text": f"Be brief.\nBe kind.\n{own}\nSee whole.txt first",
    }
    assert Scrubber(chats.CLAUDE_CODE[0]).scrub(record) == {
        "id": "a-1",
        "tools": [],
        "text": f"[removed]\n{own}\n[removed] whole.txt [removed]",
    }
