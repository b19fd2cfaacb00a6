"""Repositories of every shape, with git as the oracle."""

import os

import pytest

from tests.support.project import Project, needs_git, posix_only, write_files


def agrees_with_git(project, paths, *options):
    ignored = project.git("check-ignore", "--no-index", *paths).split()
    assert 0 < len(ignored) < len(paths)
    ours = project.json(*(project.root / path for path in paths), *options)["files"]
    assert [answer["access"] == "hidden" for answer in ours] == [path in ignored for path in paths]


@pytest.mark.parametrize(
    "files",
    [
        {".config/git/ignore": "a\nb\n"},
        {".gitconfig": "[core]\nexcludesFile = ~/mine\n", "mine": "a\nb\n", ".config/git/ignore": "c\n"},
        {".gitconfig": "[include]\npath = more\n", "more": "[core]\nexcludesfile = ~/mine\n", "mine": "a\n"},
        {
            ".gitconfig": '[includeIf "gitdir:shop/"]\npath = more\n',
            "more": "[core]\nexcludesfile = ~/mine\n",
            "mine": "a\n",
        },
        {
            ".gitconfig": '[includeIf "onbranch:other"]\npath = more\n',
            "more": "[core]\nexcludesfile = ~/mine\n",
            "mine": "a\n",
        },
    ],
)
def test_gits_global_and_local_excludes_are_read(repo, home, files):
    write_files(home, files)
    repo.write({".git/info/exclude": "!b\nd\ne\n", ".gitignore": "!e\n"})
    agrees_with_git(repo, list("abcde"))
    assert set(repo.access(list("abcde"), "--isolated").values()) == {"findable"}


def test_core_ignorecase_is_followed(repo):
    repo.write({".gitignore": "NOTES\n"}).git("config", "core.ignorecase", "true")
    agrees_with_git(repo, ["notes", "other"])
    assert repo.access(["notes"], "--isolated") == {"notes": "findable"}


def test_a_linked_worktree(repo):
    repo.commit({".gitignore": "a\n"}).write({".git/info/exclude": "b\n"}).git(
        "worktree", "add", "-q", "../linked"
    )
    agrees_with_git(Project(repo.root.parent / "linked"), list("abc"))


@pytest.mark.parametrize("as_submodule", [False, True])
def test_in_a_nested_repository_the_outer_gitignore_stops_and_cursorignore_does_not(repo, as_submodule):
    inner = Project(
        repo.write({".gitignore": "a\n", ".cursorignore": "key\n", "inner/.gitignore": "b\n"}).root / "inner"
    )
    inner.git("init", "-q")
    inner.commit()
    if as_submodule:
        repo.git("submodule", "add", "-q", "./inner", "inner")
        repo.git("submodule", "absorbgitdirs")
    write_files(inner.root / inner.git("rev-parse", "--git-dir").strip(), {"info/exclude": "c\n"})
    inner.touch("a", "b", "c", "key")
    agrees_with_git(inner, list("abc"))
    scanned = repo.everything()
    assert [scanned[f"inner/{name}"] for name in ("a", "b", "c", "key")] == [
        "findable",
        "hidden",
        "hidden",
        "blocked",
    ]
    assert repo.access(["inner/key"]) == {"inner/key": "blocked"}


def test_a_root_below_the_top_of_its_repository(repo):
    repo.write({".gitignore": "/web/a\n/b\n", ".git/info/exclude": "web/c\n", "web/x": ""})
    agrees_with_git(Project(repo.root / "web"), list("abc"), "--root", "web")


SETS_EXCLUDES = {"more": "[core]\nexcludesfile = ~/mine\n", "mine": "a\n"}


def test_a_file_that_is_included_twice(repo, home):
    twice = "[include]\npath = more\n[core]\nexcludesfile = ~/other\n[include]\npath = more\n"
    write_files(home, SETS_EXCLUDES | {".gitconfig": twice, "other": "b\n"})
    agrees_with_git(repo, list("ab"))


@posix_only
def test_an_include_that_names_the_repository_through_a_symlink(repo, home, monkeypatch):
    (home / "link").symlink_to(repo.root)
    monkeypatch.setenv("PWD", str(home / "link"))
    write_files(home, SETS_EXCLUDES | {".gitconfig": '[includeIf "gitdir:~/link/"]\npath = more\n'})
    agrees_with_git(repo, list("ab"))


def test_a_setting_that_git_c_passes_to_a_hook(repo, home, monkeypatch):
    write_files(home, SETS_EXCLUDES)
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'core.excludesFile'='~/mine'")
    agrees_with_git(repo, list("ab"))


def test_without_git_the_default_excludes_file_is_used_and_that_is_said(repo, home, monkeypatch):
    write_files(home, {".config/git/ignore": "a\n"})
    monkeypatch.setenv("PATH", str(home))
    report = repo.json("a")
    assert (report["files"][0]["access"], "git is not installed" in report["notices"][0]) == ("hidden", True)


def test_an_empty_folder_named_git_is_no_repository(repo):
    repo.write({".gitignore": "a\n", "inner/.env": ""})
    (repo.root / "inner/.git").mkdir()
    agrees_with_git(repo, ["inner/a", "inner/b"])
    assert [finding["file"] for finding in repo.findings()] == ["inner/.env"]


@pytest.mark.parametrize("command", ["a", "scan", "check", "diff", "protect"])
def test_a_bare_repository_is_refused(folder, command):
    folder.git("init", "-q", "--bare")
    result = folder.run(command)
    assert (result.code, "bare repository" in result.err) == (2, True)


def test_a_corrupt_index_is_not_a_pass(repo):
    result = repo.commit({"a": ""}).write({".git/index": "garbage"}).run("check")
    assert (result.code, "git cannot read" in result.err) == (2, True)


@needs_git
def test_corrupt_git_configuration_is_named(repo):
    assert "not valid git configuration" in repo.write({".git/config": "[core\n"}).run("a").err


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")
def test_gits_remedy_for_another_users_repository_is_given_whole(repo):
    os.chown(repo.commit().root, 1234, 1234)
    result = repo.run("check")
    assert (result.code, f"--add safe.directory {repo.root}`" in result.err) == (2, True)
