"""Front matter, against PyYAML wherever it is valid YAML."""

from random import Random

import pytest
import yaml

from seeit.core.front_matter import parse_front_matter

WORDS = ["tabs", "src/**/*.ts", "a: b", "it's", '"so"', "#1", "x # y", "é", "[id]", "{a,b}", "-", "a\\b"]


def ours(text, key="description"):
    return list(parse_front_matter(f"---\n{text}\n---\nbody\n").values[key].items)


def theirs(text, key="description"):
    value = yaml.safe_load(text)[key]
    return [item.strip() for item in (value if isinstance(value, list) else [value or ""])]


@pytest.mark.parametrize(
    "value",
    [
        "plain # a comment",
        "C# code",
        "# only a comment",
        "null",
        "'it''s # kept' # dropped",
        "first\n  second # a comment",
        "\n  on the next line",
        ">-\n  folded\n  text\n\n  # kept",
        "| # a comment\n  one\n    two",
        "\n  - a # one\n  # two\n  - 'b, c'",
        "# a comment\n- a\n- b",
        '["a", b/c] # a comment',
        '[\n  "a", # one\n  "b",\n]',
        "[]",
    ],
)
def test_valid_yaml_as_people_write_it(value):
    text = f"description: {value}\nother: 1"
    assert ours(text) == theirs(text)


def test_valid_yaml_as_a_program_writes_it():
    random = Random(3)
    for _ in range(500):
        strings = [" ".join(random.choices(WORDS, k=random.randint(1, 12))) for _ in range(3)]
        value = random.choice([strings[0], strings])
        style = random.choice([None, "'"] if value is strings else [None, "'", "|", ">"])
        options = {"allow_unicode": True, "width": 40, "default_style": style}
        text = "description: " + yaml.safe_dump({"k": value}, **options).partition(":")[2].lstrip(" ")
        assert ours(text) == theirs(text), text


@pytest.mark.parametrize(
    ("value", "globs"),
    [
        ("*.ts, *.{js,jsx} # a comment", ["*.ts", "*.{js,jsx}"]),
        ('"*.c", "*.h"', ["*.c", "*.h"]),
        ("[ab]*.[ch]", ["[ab]*.[ch]"]),
        ("[*.c, *.h]", ["*.c", "*.h"]),
    ],
)
def test_globs_that_are_not_valid_yaml(value, globs):
    assert parse_front_matter(f"---\nglobs: {value}\n---\n").globs("globs") == globs
