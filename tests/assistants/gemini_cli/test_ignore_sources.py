import pytest

from tests.support.project import write_files


@pytest.mark.parametrize(
    ("files", "path", "access"),
    [
        ({}, "a/.env", "blocked"),
        ({}, ".env.local", "blocked"),
        ({}, "a/node_modules/b.js", "blocked"),
        ({}, ".git/config", "blocked"),
        ({}, "gha-creds-1.json", "blocked"),
        ({".geminiignore": "!.env\n"}, ".env", "blocked"),
        ({".geminiignore": "  KEY \n"}, "key", "blocked"),
        ({"a/.geminiignore": "key\n"}, "a/key", "findable"),
        ({"a/.gitignore": "key\n"}, "a/key", "blocked"),
        ({".git/info/exclude": "key\n"}, "key", "blocked"),
        ({".gitignore": "key\n", ".geminiignore": "!key\n"}, "key", "hidden"),
        ({".cursorignore": "key\n"}, "key", "findable"),
    ],
)
def test_which_ignore_files_and_names_block_a_path(repo, files, path, access):
    assert repo.write(files).access([path], "--assistant", "gemini-cli") == {path: access}


def test_global_excludes_and_a_gitignore_above_its_start_only_hide_from_gemini(repo, home):
    write_files(home, {".config/git/ignore": "a\n"})
    repo.write({".gitignore": "b\n", "web/x": ""})
    assert set(repo.access(["web/a", "web/b"], "--root", "web", "--assistant", "gemini-cli").values()) == {
        "hidden"
    }


def test_gemini_reads_no_gitignore_outside_a_repository_and_says_what_stays_open(folder):
    folder.write({".gitignore": "a\n", ".geminiignore": "b\n"})
    assert folder.access(["a"], "--assistant", "gemini-cli") == {"a": "findable"}
    assert "switch the ignore files off" in folder.run("b", "--assistant", "gemini-cli").out


def test_gemini_lifts_gitignore_for_reads_but_not_for_mentions(repo):
    repo.write({".gitignore": "a.log\n", ".geminiignore": "!a.log\n", "a.log": ""})
    answer = repo.answer("a.log", "--assistant", "gemini-cli", "--mention", "a.log")
    assert (answer["verdict"], answer["reasons"][-1]["effect"]) == ("hidden", "refused")
