"""A row or a dump that is too long to be read to its end is named in the answer."""

import gzip

import pytest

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
