"""`seeit protect --hook`. Git itself runs the hooks."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from unittest import mock

import pytest
import yaml
from pre_commit.main import main as pre_commit_main

from seeit.changes.blocking import CannotEditError
from seeit.commands.protect.hook import hook_status, install, plan_hook
from seeit.core import limits
from seeit.core.environment import Environment
from seeit.core.workspace import Workspace
from tests.support.project import CHECKOUT, Project, needs_git, posix_only

pytestmark = [needs_git, posix_only]
HOOK, CONFIGURATION = ".git/hooks/pre-commit", ".pre-commit-config.yaml"
INSTALL = ("protect", "--write", "--hook")


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    return repo.commit({".gitignore": ".env\n"}).write({".env": "A=1\n"})


def commit(repo, files=()):
    repo.write(dict(files)).git("add", "-A")
    command = ["git", "commit", "-qm", "change", "--allow-empty"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def with_script(repo, name, text):
    (repo.write({name: text}).root / name).chmod(0o755)
    return repo


def stops_an_exposure(repo):
    code, said = commit(repo, {".cursorignore": ""})
    return code != 0 and ".env" in said


def workspace(repo, root=""):
    return Workspace(str(repo.root / root), Environment.current())


def status(repo, root=""):
    return hook_status(workspace(repo, root))


def installed(repo, root=""):
    """Installs the hook, after which there must be nothing left to install."""
    can_install = status(repo, root).can_install
    hook = plan_hook(workspace(repo, root))
    install(hook)
    after = status(repo, root)
    assert (can_install, after.can_install) == (bool(hook.proposals), False)
    assert after.runs or after.step_for_the_user == hook.step_for_the_user != ""
    return hook


def git_checks(repo, root="."):
    """Whether a real commit is stopped when it takes a block away in one root."""
    ignore_file = f"{root}/.cursorignore"
    repo.write({ignore_file: ".env\n", f"{root}/.env": "A=1\n"}).git("add", "-A")
    repo.git("-c", "core.hooksPath=/dev/null", "commit", "-qm", "block", "--allow-empty")
    code, said = commit(repo, {ignore_file: ""})
    return code != 0 and "exposed-secret" in said


def pre_commit(repo, *arguments):
    with chdir(repo.root):
        assert pre_commit_main(arguments) == 0


def test_a_clean_commit_prints_nothing_and_an_exposure_is_stopped(repo):
    assert repo.run(*INSTALL, "--assistant", "all").code == 0
    assert commit(repo) == commit(repo, {"src/a.ts": "export {}\n"}) == (0, "")
    assert stops_an_exposure(repo)


def test_it_is_written_only_when_asked_and_only_once(repo):
    assert repo.json("protect", "--hook")["hook"]["installed"] is False
    assert not (repo.root / HOOK).exists()
    for _ in range(2):
        assert repo.json(*INSTALL)["hook"]["installed"] is True
    assert repo.read(HOOK).count("--staged") == 1


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/sh\necho old hook\nexit 0\n",
        "#!/usr/bin/env bash\nexec echo old hook",
        "echo old hook\n",
        f"#!{sys.executable}\nprint('old hook')\n",
    ],
    ids=["sh", "exec", "no first line", "python"],
)
def test_a_hook_that_is_there_goes_on_running(repo, script):
    assert with_script(repo, HOOK, script).run(*INSTALL).code == 0
    assert commit(repo) == (0, "old hook\n")
    assert stops_an_exposure(repo)


@pytest.mark.parametrize("script", ["#!/bin/sh\nexit 3\n", f"#!{sys.executable}\nraise SystemExit(3)\n"])
def test_a_hook_that_is_there_can_still_stop_a_commit(repo, script):
    with_script(repo, HOOK, script).run(*INSTALL)
    assert commit(repo)[0] != 0


def test_a_hook_that_was_switched_off_is_not_switched_on(repo):
    result = repo.write({HOOK: "#!/bin/sh\nexit 3\n"}).run(*INSTALL)
    assert (result.code, "switched off" in result.out) == (1, True)
    assert (repo.read(HOOK), os.access(repo.root / HOOK, os.X_OK)) == ("#!/bin/sh\nexit 3\n", False)


def test_a_hook_that_is_committed_names_no_path_of_this_machine(repo):
    with_script(repo, ".husky/_/pre-commit", '#!/bin/sh\nsh -e "$(dirname "$0")/../pre-commit"\n')
    repo.write({".husky/pre-commit": "echo old hook\n"}).git("config", "core.hooksPath", ".husky/_")
    repo.run(*INSTALL)
    assert repo.read(".husky/pre-commit") == "seeit check --staged || exit $?\necho old hook\n"
    assert commit(repo) == (0, "old hook\n")
    assert stops_an_exposure(repo)


def test_hooks_that_other_repositories_share_are_left_alone(repo, home):
    repo.git("config", "--global", "core.hooksPath", str(home / "hooks"))
    result = repo.run(*INSTALL)
    assert (result.code, "core.hooksPath" in result.out, (home / "hooks").exists()) == (1, True, False)


def test_a_project_in_a_subfolder_is_the_one_that_is_checked(repo):
    repo.write({"web/.env": "A=1\n"}).run(*INSTALL, "--root", "web")
    assert commit(repo) == (0, "")
    assert commit(repo, {"web/.cursorignore": ""})[0] != 0


OWN = "- repo: local\n  hooks:\n  - {id: own, name: own, entry: 'true', language: system}\n"


@pytest.mark.parametrize(
    "text",
    [
        "repos: []\n",
        "repos:\n" + OWN,
        "# Our hooks\nrepos:  # in order\n\n  # first\n"
        + "".join(f"    {line}\n" for line in OWN.splitlines()),
        f"fail_fast: true\nrepos:\n{OWN}".replace("\n", "\r\n"),
        f"\ufeffrepos:\n{OWN}",
    ],
    ids=["empty", "flush", "comments", "crlf", "byte order mark"],
)
def test_it_goes_into_the_configuration_of_pre_commit(repo, text):
    repo.write({CONFIGURATION: text})
    assert "pre-commit install" in installed(repo).step_for_the_user
    repo.run(*INSTALL)
    edited = yaml.safe_load(repo.read(CONFIGURATION))
    assert edited["repos"].pop(0)["hooks"][0]["entry"] == "seeit check --staged"
    assert edited == yaml.safe_load(text)
    assert all(repo.read(CONFIGURATION).count(mark) == text.count(mark) for mark in ("#", "\ufeff"))
    assert not (repo.root / HOOK).exists()


def test_the_real_pre_commit_runs_it(repo):
    repo.write({CONFIGURATION: "repos:\n" + OWN}).run(*INSTALL)
    pre_commit(repo, "install")
    assert commit(repo)[0] == 0
    assert stops_an_exposure(repo)


def test_a_configuration_of_another_form_is_left_as_it_is(repo):
    text = "{repos: []}\n"
    result = repo.write({CONFIGURATION: text}).run(*INSTALL)
    assert (result.code, "`repos:`" in result.out, repo.read(CONFIGURATION)) == (1, True, text)


@pytest.mark.parametrize("files", [{}, {CONFIGURATION: "repos: []\n"}], ids=["script", "pre-commit"])
@pytest.mark.parametrize(("first", "second"), [("a10", "a1"), (".", "a1"), ("a1", "."), ("a", "it's: a #1")])
def test_each_root_gets_a_check_of_its_own(repo, files, first, second):
    repo.write({f"{first}/.cursorignore": ".env\n", f"{second}/.cursorignore": ".env\n", **files})
    if files:
        pre_commit(repo, "install")
    installed(repo, first)
    if second != ".":
        assert not git_checks(repo, second)
    assert not status(repo, second).runs
    assert installed(repo, second).proposals
    assert status(repo, first).runs
    assert git_checks(repo, second)


CHECK = "seeit check --staged --root web"
SCRIPTS_THAT_CHECK = [
    CHECK,
    "seeit check --root=web/ --staged --strict # ours",
    "exec seeit check --staged \\\n  --root './web'",
    f'"{sys.executable}" -P -m seeit check --staged --root="web" || exit $?\nexit 0',
    f"set -eu\n{CHECK} 2>&1\necho done",
    f"exec 1>&2\ntrue &&\n  {CHECK} && echo done",
    f"if false; then exit 1; fi\ncase a in b) echo $#;; esac\n{CHECK}\nexit $?",
    f'cd "$(git rev-parse --show-toplevel)"\n{CHECK} || exit 1\necho done',
]
SCRIPTS_THAT_DO_NOT = [
    f"# {CHECK}",
    f"echo {CHECK}",
    f"echo '\n{CHECK} || exit 1\n'",
    f"cat <<EOF\n{CHECK} || exit 1\nEOF",
    f"exit 0\n{CHECK}",
    f"exec true\n{CHECK}",
    f"if true; then exec true; else exit 1; fi\n{CHECK}",
    f"git diff --cached --quiet -- '*.py' && exit 0\n{CHECK}",
    f"if false; then\n  {CHECK} || exit 1\nfi",
    f"unused() {{\n  {CHECK} || exit 1\n}}",
    f"true || {CHECK}",
    f"{CHECK} || true",
    f"{CHECK} | cat",
    f"{CHECK}\necho done",
    f"set -e\nset +e\n{CHECK}\necho done",
    f"set -e\n{CHECK} && echo fine\necho done",
    f"{CHECK} --help",
    "seeit check --root web",
]


@pytest.mark.parametrize("script", SCRIPTS_THAT_CHECK + SCRIPTS_THAT_DO_NOT)
def test_a_line_counts_only_if_it_stops_a_real_commit(repo, script):
    with_script(repo, HOOK, f"#!/bin/sh\n{script}\n")
    is_checked = git_checks(repo, "web")
    assert is_checked == (script in SCRIPTS_THAT_CHECK)
    assert status(repo, "web").runs == is_checked
    assert bool(installed(repo, "web").proposals) != is_checked
    assert status(repo, "web").runs


ENTRY = {
    "id": "seeit-staged",
    "name": "seeit-staged",
    "entry": CHECK,
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
}


@pytest.mark.parametrize(
    ("changes", "settings", "counts"),
    [
        ({}, {}, True),
        ({"id": "other", "entry": "seeit check", "args": ["--staged", "--root", "web/"]}, {}, True),
        ({"stages": ["pre-commit", "manual"]}, {"default_stages": ["pre-push"]}, True),
        ({"stages": ["manual"]}, {}, False),
        ({"stages": ["pre-push"]}, {}, False),
        ({}, {"default_stages": ["pre-push"]}, False),
        ({"always_run": False, "files": r"\.py$"}, {}, False),
        ({"entry": "true"}, {}, False),
    ],
)
def test_an_entry_counts_only_if_pre_commit_runs_it(repo, changes, settings, counts):
    repositories = [{"repo": "local", "hooks": [ENTRY | changes]}]
    repo.write({CONFIGURATION: yaml.safe_dump({"repos": repositories, **settings})})
    pre_commit(repo, "install")
    assert (git_checks(repo, "web"), status(repo, "web").runs) == (counts, counts)
    assert bool(installed(repo, "web").proposals) != counts
    assert counts or git_checks(repo, "web")


@pytest.mark.parametrize(
    ("hook", "roots"),
    [
        ({"id": "seeit-staged"}, ["."]),
        ({"id": "seeit-staged", "args": ["--root", "web"]}, ["web"]),
        ({"id": "seeit", "args": ["--staged"]}, ["."]),
        ({"id": "seeit"}, []),
        ({"id": "seeit-staged", "stages": ["manual"]}, []),
    ],
)
def test_a_hook_from_the_repository_of_seeit_is_recognized(repo, hook, roots):
    repositories = [{"repo": str(CHECKOUT), "rev": "v1", "hooks": [hook]}]
    repo.write({CONFIGURATION: yaml.safe_dump({"repos": repositories}), "web/a": ""})
    pre_commit(repo, "install")
    assert [root for root in (".", "web") if status(repo, root).runs] == roots


@pytest.mark.parametrize(
    ("script", "runs_it"),
    [
        ("# Our pre-commit hook\necho hello", False),
        ("echo pre-commit run", False),
        ("pre-commit run own", False),
        ("pre-commit run || true", False),
        ("exec pre-commit run --all-files", True),
        (f"{sys.executable} -m pre_commit run", True),
    ],
)
def test_pre_commit_is_installed_only_if_the_hook_runs_it(repo, script, runs_it):
    with_script(repo, HOOK, f"#!/bin/sh\n{script}\n").write({CONFIGURATION: "repos:\n" + OWN})
    step = "" if runs_it else "Run `pre-commit install`, or the commit hook will not run."
    assert installed(repo).step_for_the_user == step
    assert (git_checks(repo), status(repo).runs) == (runs_it, runs_it)


def test_the_advised_install_of_pre_commit_makes_the_hook_run(repo):
    repo.write({CONFIGURATION: "default_install_hook_types: [pre-push]\nrepos: []\n"})
    pre_commit(repo, *installed(repo).step_for_the_user.split("`")[1].split()[1:])
    assert (git_checks(repo), status(repo).runs) == (True, True)


def test_the_configuration_that_pre_commit_was_installed_with_is_the_one_edited(repo):
    pre_commit(
        repo.write({CONFIGURATION: "repos: []\n", "ci.yaml": "repos: []\n"}), "install", "-c", "ci.yaml"
    )
    assert installed(repo).file == "ci.yaml"
    assert git_checks(repo)


def test_a_hook_that_pre_commit_set_aside_still_counts(repo):
    installed(repo)
    pre_commit(repo.write({CONFIGURATION: "repos: []\n"}), "install")
    assert status(repo)[:4] == (True, f"{repo.root / HOOK}.legacy", "The commit hook runs.", False)
    assert git_checks(repo)


def test_pre_commit_is_not_advised_where_it_refuses_to_install(repo):
    repo.write({CONFIGURATION: "repos: []\n"}).git("config", "core.hooksPath", ".githooks")
    assert installed(repo).path == str(repo.root / ".githooks/pre-commit")
    assert (git_checks(repo), status(repo).runs) == (True, True)


def package(**scripts):
    return {"package.json": json.dumps({"scripts": scripts})}


def set_up_husky(repo, folder=".husky"):
    """Does what husky 9 does."""
    helper = 'sh -e "$(dirname "$(dirname "$0")")/pre-commit"\n'
    repo.write({f"{folder}/_/h": helper, f"{folder}/_/.gitignore": "*"})
    with_script(repo, f"{folder}/_/pre-commit", '#!/usr/bin/env sh\n. "$(dirname "$0")/h"')
    repo.git("config", "core.hooksPath", f"{folder}/_")


@pytest.mark.parametrize(
    ("files", "hooks", "command"),
    [
        (package(prepare="husky"), ".husky", "npm install"),
        (
            package(prepare="husky install ci/hooks || true") | {"pnpm-lock.yaml": ""},
            "ci/hooks",
            "pnpm install",
        ),
        (package(prepare="husky") | {"node_modules/husky/a": ""}, ".husky", "npm run prepare"),
        (package(prepare="husky") | {CONFIGURATION: "repos: []\n"}, ".husky", "npm install"),
        ({".husky/pre-commit": "echo old hook\n"}, ".husky", "npx husky"),
    ],
)
def test_before_husky_is_set_up_the_line_goes_where_it_will_run(repo, files, hooks, command):
    hook = installed(repo.write({"ci/a": "", **files}))
    assert hook.step_for_the_user == f"Run `{command}`, or the commit hook will not run."
    assert (git_checks(repo), status(repo).runs, status(repo).file) == (False, False, hook.path)
    set_up_husky(repo, hooks)
    assert (git_checks(repo), status(repo).runs) == (True, True)


def test_a_hooks_path_that_an_install_will_set_is_followed(repo):
    hook = installed(repo.write(package(prepare="git config core.hooksPath .githooks")))
    assert not status(repo).runs
    repo.git(*hook.step_for_the_user.split("`")[1].split()[1:])
    assert (git_checks(repo), status(repo).runs) == (True, True)


def test_a_hook_that_a_later_hooks_path_passes_over_is_reported(repo):
    installed(repo)
    repo.write(package(prepare="husky"))
    assert (status(repo).runs, status(repo).can_install) == (True, True)
    set_up_husky(repo.write({".husky/pre-commit": "true\n"}))
    message = "The commit hook in .git/hooks/pre-commit never runs, because core.hooksPath is .husky/_."
    assert status(repo) == (False, str(repo.root / HOOK), message, True, "")
    assert not git_checks(repo)
    installed(repo)
    assert git_checks(repo)


@pytest.mark.parametrize("scope", ["--local", "--global"])
@pytest.mark.parametrize("value", ["/dev/null", ""])
def test_hooks_that_are_all_switched_off_are_reported(repo, scope, value):
    installed(repo)
    repo.git("config", scope, "core.hooksPath", value)
    assert (git_checks(repo), status(repo).runs, status(repo).can_install) == (False, False, False)
    repo.git(*status(repo).step_for_the_user.split("`")[1].split()[1:])
    assert status(repo).runs


def test_the_line_that_is_advised_for_a_shared_hook_is_recognized(repo, home):
    repo.git("config", "--global", "core.hooksPath", str(home / "hooks"))
    line = status(repo).step_for_the_user.split("`")[1]
    with_script(Project(home), "hooks/pre-commit", f"#!/bin/sh\n{line}\necho done\n")
    assert (git_checks(repo), status(repo).runs) == (True, True)


def test_a_linked_worktree_shares_the_hook_but_not_the_files_of_husky(repo):
    linked = Project(repo.root.parent / "linked")
    repo.git("worktree", "add", "-q", str(linked.root))
    assert installed(linked).path == str(repo.root / HOOK)
    assert (git_checks(linked), status(linked).runs, status(repo).runs) == (True, True, True)
    set_up_husky(repo)
    assert "npx husky" in installed(linked).step_for_the_user
    assert (git_checks(linked), status(linked).runs) == (False, False)


def test_a_hook_that_is_not_executable_does_not_run(repo):
    installed(repo)
    (repo.root / HOOK).chmod(0o644)
    assert (git_checks(repo), status(repo).runs, status(repo).can_install) == (False, False, False)
    assert "`chmod +x .git/hooks/pre-commit`" in status(repo).step_for_the_user


def test_installing_again_mends_each_line_whose_python_is_gone(repo):
    line = "'/gone away/python' -P -m seeit check --staged"
    script = f"#!/bin/sh\n{line} --root=web || exit $?\n{line} --strict || exit $?\necho old hook\n"
    with_script(repo, HOOK, script).write({"web/a": ""})
    assert (status(repo).runs, "/gone away/python does not exist" in status(repo).message) == (False, True)
    installed(repo)
    assert repo.read(HOOK) == script.replace("'/gone away/python'", shlex.quote(sys.executable))
    assert git_checks(repo)


@pytest.mark.parametrize("name", [CONFIGURATION, ".githooks/pre-commit"])
def test_a_seeit_that_is_not_on_the_path_is_reported(repo, home, monkeypatch, name):
    if name == CONFIGURATION:
        pre_commit(repo.write({CONFIGURATION: "repos: []\n"}), "install")
    else:
        repo.git("config", "core.hooksPath", ".githooks")
    (home / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(home))
    assert installed(repo).step_for_the_user == "Put `seeit` on the PATH, or the commit hook will not run."
    assert status(repo)[:2] == (False, str(repo.root / name))


def test_lefthook_has_to_run_the_check_itself(repo):
    installed(repo)
    repo.write({"lefthook.yml": "pre-commit:\n  commands:\n    own:\n      run: 'true'\n"})
    assert status(repo).message == "The commit hook runs for now, but lefthook writes over git's hook."
    with_script(repo, "bin/lefthook", "")
    script = '#!/bin/sh\ncall_lefthook()\n{\n  bin/lefthook "$@"\n}\ncall_lefthook run "pre-commit" "$@"\n'
    with_script(repo, HOOK, script)
    assert (status(repo).runs, status(repo).can_install) == (False, False)
    assert "`run: seeit check --staged` to lefthook.yml" in status(repo).step_for_the_user
    repo.write({"lefthook.yml": "pre-commit:\n  commands:\n    seeit:\n      run: seeit check --staged\n"})
    assert status(repo).runs
    (repo.root / "bin/lefthook").unlink()
    assert (status(repo).runs, "`lefthook install`" in status(repo).step_for_the_user) == (False, True)
    with_script(repo, "bin/lefthook", "")
    repo.write({"lefthook-local.yml": "pre-commit:\n  commands:\n    seeit:\n      skip: true\n"})
    assert not status(repo).runs


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("package.json", '{"simple-git-hooks": {"pre-commit": "LINE"}}'),
        (".simple-git-hooks.cjs", "module.exports = {\n  'pre-commit': 'LINE',\n}\n"),
    ],
)
def test_simple_git_hooks_has_to_write_the_check_itself(repo, name, template):
    with pytest.raises(CannotEditError, match="simple-git-hooks writes over"):
        plan_hook(workspace(repo.write({name: template.replace("LINE", "true")})))
    line = "seeit check --staged && true"
    repo.write({name: template.replace("LINE", line)})
    assert "`npx simple-git-hooks`" in installed(repo).step_for_the_user
    with_script(repo, HOOK, f'#!/bin/sh\nif [ "$SKIP_SIMPLE_GIT_HOOKS" = "1" ]; then\n  exit 0\nfi\n{line}')
    assert (git_checks(repo), status(repo).runs) == (True, True)


def test_a_hook_that_was_set_aside_earlier_is_kept(repo):
    script = f"#!{sys.executable}\nprint('old hook')\n"
    installed(with_script(repo, HOOK, script).write({f"{HOOK}.before-seeit": "older"}))
    assert (repo.read(f"{HOOK}.before-seeit"), repo.read(f"{HOOK}.before-seeit-2")) == ("older", script)
    assert commit(repo) == (0, "old hook\n")


def test_a_hook_that_is_too_large_to_read_is_kept(repo):
    script = "#!/bin/sh\n" + "#" * limits.FILE_BYTES
    result = with_script(repo, HOOK, script).run(*INSTALL)
    assert (result.code, "too large" in result.out, repo.read(HOOK) == script) == (1, True, True)
    assert (status(repo).runs, status(repo).can_install) == (False, False)


def test_a_failure_does_not_say_that_nothing_was_changed(repo):
    def plan_and_lose_the_race(root):
        hook = plan_hook(root)
        with_script(repo, HOOK, "newer")
        return hook

    with mock.patch("seeit.cli.protect.plan_hook", plan_and_lose_the_race):
        result = repo.touch(".env").run("protect", "--write", "--hook")
    assert (result.code, repo.read(".cursorignore")) == (1, ".env*\n")
    assert ("nothing was" in result.out + result.err, repo.read(HOOK)) == (False, "newer")


@pytest.mark.parametrize("name", [HOOK, CONFIGURATION, "package.json", "lefthook.yml", ".git/config"])
@pytest.mark.parametrize("content", [None, b"\xff\0[", b"repos: [1, {hooks: [2]}]", b"a: !!bool maybe"])
def test_the_status_survives_any_file(repo, name, content):
    (repo.root / name).unlink(missing_ok=True)
    if content is None:
        (repo.root / name).mkdir()
    else:
        with_script(repo, name, content)
    assert (status(repo).runs, status(repo).message.endswith(".")) == (False, True)


def test_the_status_needs_neither_git_nor_a_repository(repo, home, monkeypatch):
    assert status(repo) == (False, "", "No commit hook is installed.", True, "")
    assert "not a git repository" in status(Project(home)).message
    monkeypatch.setenv("PATH", "")
    assert ("git is not installed" in status(repo).message, status(repo).can_install) == (True, False)
