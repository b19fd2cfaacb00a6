import os

import pytest

from tests.support.settings import BLOCK


def test_a_deep_toml_key_is_refused(repo):
    result = repo.write({"pyproject.toml": "[tool.seeit]\n" + ".".join("a" * 30_000) + " = 1\n"}).run("check")
    assert (result.code, "dotted key" in result.err) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("name", "table"), [("seeit.toml", "check"), ("pyproject.toml", "tool.seeit.check")])
def test_configuration_as_people_save_it(repo, encoding, name, table):
    text = (
        f"[{table}]\r\nexclude = ['/x/']\r\nenable = ['duplicate-line']\r\ndisable = ['inline-comment']\r\n"
    )
    repo.commit({name: text.encode(encoding), BLOCK: "a\na\nb # c\n", f"x/{BLOCK}": "./a\n", "x/.env": ""})
    assert repo.rules() == [("duplicate-line", "warning")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[expect]\nblockd = []", "did you mean 'blocked'"),
        ("[chek]", "did you mean 'check'"),
        ("[check]\nenable = ['dead-negaton']", "did you mean 'dead-negation'"),
        ("[expect]\nassistants = ['claude']", "did you mean 'claude-code'"),
        ("[expect]\nblocked = '.env'", "list of strings"),
        ("expect = 1", "must be a table"),
        ("[expect", "not valid TOML"),
    ],
)
def test_a_bad_configuration_gets_one_line_that_names_the_fault(repo, text, complaint):
    result = repo.write({"seeit.toml": text}).run("check")
    assert (result.code, complaint in result.err, result.err.count("\n")) == (2, True, 1)


def test_one_policy_for_many_repositories(repo):
    repo.commit().write({"../policy.toml": "[expect]\nblocked = ['key']"})
    os.chdir(repo.root.parent)
    assert repo.rules("--root", "shop", "--config", "policy.toml") == [("expectation", "error")]


def test_a_key_outside_its_table_is_told_where_to_go(repo):
    result = repo.write({"seeit.toml": 'assistants = ["all"]\n[expect]\n'}).run("check")
    assert (result.code, "a key of [expect]" in result.err) == (2, True)
