"""Edits of TOML keep every old line. tomllib says what the result means."""

import tomllib

import pytest

from seeit.core import editing
from seeit.core.editing import toml_with
from seeit.core.records import load_toml

DENIALS = {"**/.env": "deny", 'a "b".key': "deny"}
LAYOUTS = {
    "empty": "",
    "no such table": '# mine\nmodel = "x"  # why\n\n[other]\nk = 1\n',
    "no last line end": '[p.files]\n"old" = "read"',
    "a table in the middle": '[p.files]  # mine\n"old" = "read"  # why\n\n# about other\n[other]\nk = 1\n',
    "only a table below it": '[p.files.deeper]\n"old" = "read"\n',
    "a table and one below it": '[p.files]\n"old" = "read"\n\n[p.files.deeper]\nk = 1\n',
    "scattered": "[p.files]\nold = 1\n[other]\nk = 1\n[p.more]\nk = 2\n",
    "dotted keys": '[p]\nfiles.old = "read"\n',
    "a header in a string": 'text = """\n[p.files]\n"""\n[p.files]\nold = 1\n',
}


def is_kept(before: str, after: str) -> bool:
    lines = iter(after.splitlines())
    return all(line in lines for line in before.splitlines())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_entries_are_added_and_old_lines_stay(layout, newline):
    before = LAYOUTS[layout].replace("\n", newline)
    after = toml_with(before, ("p", "files"), DENIALS)
    expected = tomllib.loads(before)
    expected.setdefault("p", {}).setdefault("files", {}).update(DENIALS)
    assert tomllib.loads(after) == expected
    assert is_kept(before, after)
    assert after.count("\r\n") == (after.count("\n") if "\r\n" in before else 0)


def test_a_comment_stays_above_the_table_that_it_is_about():
    after = toml_with(LAYOUTS["a table in the middle"], ("p", "files"), {"new": "deny"})
    assert '# why\nnew = "deny"\n\n# about other\n[other]' in after


def test_an_inline_table_is_added_to():
    after = toml_with('p = { files = { old = "read" } }\n', ("p", "files"), DENIALS)
    assert tomllib.loads(after) == {"p": {"files": {"old": "read", **DENIALS}}}


def test_a_value_is_replaced_and_a_list_is_added_to():
    before = '[p]\nname = "a"  # why\nlist = [\n  "x",  # first\n]\n'
    after = toml_with(before, ("p",), {"name": "b", "list": ["y"]})
    assert after == '[p]\nname = "b"  # why\nlist = [\n  "x",  # first\n  "y",\n]\n'


@pytest.mark.parametrize("text", ["p = 1\n", "[[p.files]]\n", "[p\n", "# caf\udce9\n"])
def test_an_edit_that_cannot_be_made_is_refused(text):
    assert toml_with(text, ("p", "files"), DENIALS) is None


def test_the_text_is_parsed_no_more_often_for_many_entries(monkeypatch):
    parsed = []
    monkeypatch.setattr(editing, "load_toml", lambda _, text: parsed.append(text) or load_toml("", text))
    counts = []
    for number in (1, 1000):
        parsed.clear()
        after = toml_with("[p]\nold = 1\n", ("p",), {f"{index}.key": "deny" for index in range(number)})
        assert len(tomllib.loads(after)["p"]) == number + 1
        counts.append(len(parsed))
    assert counts[0] == counts[1]
