import json
import os
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes

import jsonschema
import pytest

from seeit.cli.output.check_formats import FORMATS
from seeit.core import limits
from tests.support.project import CHECKOUT, linux_only
from tests.support.settings import BLOCK

HOSTILE = "::a,b%0A\n::error::x ##[y] \x1b[2J\u202e\udcff`<img>|[l](u) @me"


def validate_sarif(log):
    for schema in (CHECKOUT / "tests/support/sarif-subset.json", os.environ.get("SEEIT_SARIF_SCHEMA")):
        if schema:
            jsonschema.validate(log, json.loads(Path(schema).read_bytes()))


@pytest.fixture
def hostile(repo):
    repo.commit({f"{HOSTILE}/a.py": ""})
    return repo.write(
        {f"{HOSTILE}/.cursorignore": "\x1b[31m\udcfe<b>`##[z] # note\n*.py\n", f"{HOSTILE}/.env": ""}
    )


@linux_only
@pytest.mark.parametrize(
    "command",
    [
        *(["check", "--format", name] for name in FORMATS),
        *(["diff", "--format", name] for name in ("text", "json", "markdown")),
        *(
            ["scan", *more]
            for more in ([], ["--tree"], ["--list", "blocked"], ["--format", "json"], ["--assistant", "all"])
        ),
        ["check", "--fix", "--dry-run"],
        ["sources"],
        ["protect"],
        ["protect", "--format", "json"],
        ["scan", "--noise", "--verbose"],
        ["check", f"./{HOSTILE}", "--format", "markdown"],
        [f"{HOSTILE}/a.py"],
        [f"{HOSTILE}/a.py", f"{HOSTILE}/.env"],
    ],
    ids=lambda command: " ".join(command).replace(HOSTILE, "name"),
)
def test_names_and_patterns_stay_text(hostile, command):
    out = hostile.run(*command).out
    assert "img" in out
    assert all(line.isprintable() for line in out.split("\n"))
    assert "##[" not in out
    commands = [line for line in out.split("\n") if line.lstrip().startswith("::")]
    assert len(commands) == (2 if "github" in command else 0)
    if "markdown" in command:
        assert not re.search(
            r"<|@|(?<!\\)\[", re.sub(r"(?ms)^(```+)$.*?^\1$|(?<!\\)(`+) ?[^\n]*?[^`]\2(?!`)", "", out)
        )


@linux_only
def test_json_gives_back_the_very_name(hostile):
    assert hostile.findings()[0]["file"] == f"{HOSTILE}/.cursorignore"


def test_the_format_never_changes_the_exit_code(repo):
    repo.write({".cursorignore": "./a\n"})
    assert {repo.run("check", "--format", name).code for name in FORMATS} == {1}


def test_github_annotations_are_escaped_and_count_from_the_top(repo):
    repo.write({"web/a,b/.cursorignore": "# x\n100% # y\n"})
    (annotation,) = repo.run("check", "--root", "web", "--format", "github").out.splitlines()
    assert annotation.startswith("::error file=web/a%2Cb/.cursorignore,line=2,title=seeit inline-comment::")
    assert "100%25 # y" in annotation


@linux_only
def test_sarif_fits_the_schema_and_names_a_real_file(hostile):
    log = json.loads(hostile.touch("b.env").run("check", "--format", "sarif").out)
    validate_sarif(log)
    uri = log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert os.path.exists(unquote_to_bytes(uri))


def test_gitlab_fingerprints_differ_and_survive_a_moved_line(repo):
    def issues(text):
        return json.loads(
            repo.write({".cursorignore": text, "a/.cursorignore": text})
            .run("check", "--format", "gitlab")
            .out
        )

    first, moved = issues("./a\n"), issues("\n./a\n")
    assert len({issue["fingerprint"] for issue in first} & {issue["fingerprint"] for issue in moved}) == 2
    assert moved[0]["location"] == {"path": ".cursorignore", "lines": {"begin": 2}}
    assert set(first[0]) == {"description", "check_name", "fingerprint", "severity", "location"}


def test_each_place_is_an_alert_of_its_own(repo):
    repo.write({".cursorignore": "./a\n./b\n./a\n"})
    assert re.findall(r"line=(\d)", repo.run("check", "--format", "github").out) == ["1", "2", "3"]
    (run,) = json.loads(repo.run("check", "--format", "sarif").out)["runs"]
    assert len({str(result["partialFingerprints"]) for result in run["results"]}) == 3


@pytest.mark.parametrize(("most", "left_out"), [(3, 2), (5, 0)])
def test_sarif_keeps_the_worst_results_and_counts_the_rest(repo, monkeypatch, most, left_out):
    monkeypatch.setattr(limits, "SARIF_RESULTS", most)
    repo.write({BLOCK: "!a.json\n!b.json\n!c.json\n*.json\n./x\n./y\n"})
    result = repo.run("check", "--format", "sarif")
    validate_sarif(result.json)
    (run,) = result.json["runs"]
    assert [found["level"] for found in run["results"]] == ["error"] * 2 + ["warning"] * (most - 2)
    assert result.code == 1
    if left_out:
        (notification,) = run["invocations"][0]["toolExecutionNotifications"]
        assert "leaves out 2 of 5" in notification["message"]["text"]
        assert "leaves out 2 of 5" in result.err
    else:
        assert ("invocations" in run, result.err) == (False, "")
