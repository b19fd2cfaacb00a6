"""What a file's name says of its kind."""

import re

CODE_EXTENSIONS = frozenset(
    "c cc cjs clj cpp cs cts dart erl ex exs go h hpp hs java js jsx kt lua m mjs mm mts php pl py r rb rs "  # noqa: SIM905
    "scala sh svelte swift ts tsx vue zig".split()
)
_OTHER_LANGUAGES = frozenset(
    "astro bash css gql graphql graphqls groovy less prisma proto ps1 scss sol sql tf thrift zsh".split()  # noqa: SIM905
)
_EXAMPLE_WORDS = {"example", "examples", "sample"}
TEMPLATE_WORDS = {*_EXAMPLE_WORDS, "template", "tpl", "tmpl", "dist", "defaults", "schema"}


def is_code(path: str) -> bool:
    """Whether it is a program, whose strings are seldom data."""
    return extension_of(path) in CODE_EXTENSIONS


def is_source(path: str) -> bool:
    """Whether people work on it: a program, or a text in a language for data or styles."""
    return is_code(path) or extension_of(path) in _OTHER_LANGUAGES


def is_template(path: str) -> bool:
    """Whether it is the kind of file that shows a secret file's shape, as `.env.example` does."""
    parts = [words_of(part) for part in path.rpartition("/")[2].split(".")]
    # Before another word, most of these mean something else, as in `schema-registry.env`.
    return any(
        words[-1] in TEMPLATE_WORDS or _EXAMPLE_WORDS.intersection(words) for words in filter(None, parts)
    )


def is_guide(path: str) -> bool:
    """Whether it is a README, a rule or the like."""
    return re.fullmatch(r".*\.mdc|[A-Z]+(\.\w+)?\.md", path.rpartition("/")[2]) is not None


def extension_of(path: str) -> str:
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return extension.lower() if stem else ""


def words_of(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", name.lower())
