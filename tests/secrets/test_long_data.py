"""A row or a dump that is too long to be read to its end is named in the answer."""

import gzip

import pytest

from seeit.core.text import PIECE_BYTES
from seeit.secrets.contents import Contents
from seeit.secrets.keys import keys_in_file

TABLES = {
    "users.csv": "notes,password\n{},tidal47Kmarsh9\n",
    "users.md": "| notes | password |\n|---|---|\n| {} | tidal47Kmarsh9 |\n",
    "users.sql": "INSERT INTO users (notes, password) VALUES ('{}', 'tidal47Kmarsh9');\n",
}


@pytest.mark.parametrize(("name", "table"), TABLES.items(), ids=list(TABLES))
def test_a_row_that_is_cut_is_named(repo, name, table):
    long = table.format("text " * 21_000)
    repo.write(
        {name: long, f"short/{name}": table.format("text"), f"other/{name}": long.replace("password", "age")}
    )
    result = repo.run("protect")
    assert f"passwords may be missed: {name}\n" in result.err
    assert f"could not be searched in full: {name}." in " ".join(result.out.split())


def test_a_compressed_dump_that_is_cut_may_hold_rows(repo):
    schema = b"-- MySQL dump\n"
    repo.write(
        {"small.sql.gz": gzip.compress(schema), "large.sql.gz": gzip.compress(schema + bytes(17 << 20))}
    )
    assert [dump["path"] for dump in repo.json("overview")["dumps"]] == ["large.sql.gz"]


LONG_TABLES = {
    "users.sql": ("INSERT INTO users (notes, password) VALUES\n", "('{}', '{}'),\n"),
    "users.md": ("| notes | password |\n|---|---|\n", "| {} | {} |\n"),
    "users.csv": ("notes,password\n", "{},{}\n"),
}


def lines_and_gap(name, text):
    keys, gap = keys_in_file(name, Contents(text.encode()), is_secret_file=False, is_in_use=False)
    return [key.line for key in keys], gap


@pytest.mark.parametrize("name", LONG_TABLES)
def test_a_heading_holds_for_the_rows_in_later_pieces(name):
    heading, row = LONG_TABLES[name]
    rows = "".join(row.format("text " * 1000, f"tidal47Kmarsh{number}") for number in range(500))
    assert len(rows) > 2 * PIECE_BYTES
    first = heading.count("\n") + 1
    assert lines_and_gap(name, heading + rows) == (list(range(first, first + 500)), "")


def test_a_heading_ends_with_its_statement():
    heading, row = LONG_TABLES["users.sql"]
    rows = row.format("text " * 1000, "") * 250
    other = "('', '');\nINSERT INTO items (notes, code) VALUES\n" + row.format("text", "tidal47Kmarsh9")
    assert lines_and_gap("users.sql", heading + rows + other) == ([], "")


@pytest.mark.parametrize("name", LONG_TABLES)
def test_a_long_row_between_two_pieces_is_named(name):
    heading, row = LONG_TABLES[name]
    rows = row.format("text " * 200, "") * ((PIECE_BYTES - 80_000) // len(row.format("text " * 200, "")))
    _, gap = lines_and_gap(name, heading + rows + row.format("text " * 18_000, "tidal47Kmarsh9"))
    assert "passwords may be missed" in gap
