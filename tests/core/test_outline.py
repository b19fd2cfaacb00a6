"""The oracle for headings is markdown-it, which follows CommonMark."""

import pytest
from markdown_it import MarkdownIt

from seeit.core.outline import Outline
from tests.support.project import CHECKOUT

TEXTS = [
    "# a\n## b ##\n### C#\n####### no\n#no\n   # c\n\n    # code\n#\n",
    "a\n===\n\nb\n---\n\ntwo\nlines\n---\n\n---\n***\n---\n",
    "```sh\n# no\n~~~\n# no\n```\n# a\n````\n```\n# no\n```\n````\n# b\n",
    "~~~\n# no\n~~~ x\n# no\n    ~~~\n# no\n~~~~\n# a\n```\n# never closed\n",
    "```a` is inline\n# a\n",
    "- ```\n  # no\n  ```\n# a\n1. b\n   ```\n   # no\n   ```\n# c\n",
    "- item\n---\n> quote\n---\n> # quoted\n- item\nlazy\n---\n",
    "<!--\n# no\n\nno\n---\n-->\n# a\n<!-- b -->\n# c\n<pre>\n\n# no\n</pre>\n# d\n",
    "# a\r\n\r\nb\r\n---\r\n```\r\n# no\r\n```\r\n# é",
    "    code\n---\n",
    "",
]
PAGES = [page.read_text(encoding="utf-8") for page in sorted((CHECKOUT / "docs").glob("*.md"))]


def by_the_oracle(text):
    tokens = MarkdownIt("commonmark").parse(text)
    return [
        (token.map[0] + 1, int(token.tag[1]), tokens[at + 1].content.partition("\n")[0])
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0
    ]


@pytest.mark.parametrize("text", TEXTS + PAGES, ids=range(len(TEXTS + PAGES)))
def test_headings_are_commonmarks_and_sections_cover_the_text_once(text):
    outline = Outline(text)
    assert list(outline.headings()) == by_the_oracle(text)
    data = text.encode()
    assert b"".join(data[span.start : span.end] for _, span in outline.sections()) == data
    assert b"".join(data[span.start : span.end] for _, span in outline.paragraphs()) == data


def test_front_matter_has_no_headings():
    outline = Outline("---\n# a comment\nglobs: src/**\n---\n# a\n")
    assert list(outline.headings()) == [(5, 1, "a")]


def test_a_section_that_holds_most_of_the_text_is_divided():
    text = "# all\n## small\nx\n### inner\nx\n## large\n### one\n" + "x\n" * 20 + "### two\n" + "x\n" * 20
    assert [title for title, _ in Outline(text).sections()] == ["all", "small", "large", "one", "two"]
