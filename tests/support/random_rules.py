"""Random ignore files and trees, from a small alphabet so that they often meet."""

import os

NAMES = ["a", "b", "ab", "A", "c.x", "b.X", "a.b.x", "1", "é", "Éa", "a b", "-"]
ODD_NAMES = ["[a]", "a*", "!a", "#a", " a", "a ", "a\t", "a\\", "]", "^", "?", "{a,b}", "z"]
_ORDINARY = ["*", "*", "?", "a*", "*b", "*.x", "a?", "[ab]", "[a-c]*", "*.[xy]", "*a*", "?*", "a*b*"]
_ODD = [
    "[!a]",
    "[^a]",
    "[]a]",
    "[!]]",
    "[a-]",
    "[z-a]",
    "[a",
    "[]",
    "[A]",
    "[A-B]",
    "[\\]]",
    "[a/b]",
    "[é]",
    "[--a]",
    "[[:digit:]]",
    "[[:upper:]]*",
    "[[:alpha:][:space:]]*",
    "[[:nope:]]",
    "[[:a]",
    "[[:punct:]]",
    "[a-c-e]",
    "\\a",
    "\\A",
    "\\*",
    "a\\*",
    "\\[a\\]",
    "a\\ ",
    "a\\",
    "a\\\\",
    "\\!a",
    "\\#a",
    "??",
    "***",
    "a**",
    "**b",
    "**\\/a",
    "a\\/b",
    "",
    ".",
    "\\?",
]


def how_many(default):
    """`SEEIT_PATHS=200000 pytest tests/ignore/test_oracles.py` is the long run."""
    return int(os.environ.get("SEEIT_PATHS", default))


def random_line(random, odd):
    globs = [*NAMES, *_ORDINARY, *(_ODD + ODD_NAMES if odd else [])]
    segments = [random.choice(globs) for _ in range(random.choice([1, 1, 1, 2, 2, 3]))]
    for _ in range(random.choice([0, 0, 0, 1, 3 if odd else 1])):
        segments.insert(random.randrange(len(segments) + 1), "**")
    folders_only = random.random() < 0.2 and (odd or segments[-1] != "**")
    line = random.choice(["", "", "", "/"]) + "/".join(segments) + "/" * folders_only
    line = random.choice(["", "", "!"]) + line
    if odd:
        return (
            random.choice(["", "", "", "", "", " ", "#"])
            + line
            + random.choice(["", "", "", "", " ", "\t", "\r", "\0b"])
        )
    return (
        random.choice(["", "", "", "  ", "\t"])
        + line
        + ("" if folders_only else random.choice(["", "", " ", "\t", "\r"]))
    )


def random_file(random, odd):
    lines = [random_line(random, odd) for _ in range(random.randint(1, 7))]
    return random.choice(["", "", "", "\ufeff"]) + "\n".join(lines) + random.choice(["", "\n"])


def random_tree(random, names, size=40):
    """Files, none of which is also a folder."""
    paths = {"/".join(random.choices(names, k=random.randint(1, 4))) for _ in range(size)}
    return sorted(paths - folders_of(paths))


def folders_of(paths):
    return {path[:index] for path in paths for index, character in enumerate(path) if character == "/"}
