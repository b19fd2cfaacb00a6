"""seeit as others install it: from a wheel, by the real pre-commit, and by the action's own script."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import yaml

from tests.support.exposures import EXPOSURES, OLD_WARNINGS
from tests.support.project import CHECKOUT, REAL_ENVIRONMENT, Project, posix_only, write_files

pytestmark = [posix_only, pytest.mark.xdist_group("installed")]
POLICY = {"seeit.toml": "[expect]\nblocked = ['vault/']\n", ".cursorignore": "vault/\n"}
MAIN_JOB = ["--root", CHECKOUT / "fixtures/shop", "public/assets/style.css"]


def install(*command, cwd=None, **variables):
    """Installers run with this machine's own settings, which say where packages come from."""
    environment = {name: value for name, value in REAL_ENVIRONMENT.items() if not name.startswith("GIT_")}
    # Compiling every module of every dependency would be half of the work.
    environment["PIP_COMPILE"] = "false"
    if bytecode := os.environ.get("PYTHONPYCACHEPREFIX"):
        environment |= {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(command, cwd=cwd, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The work tree as a repository of its own, so that changes which are not committed are tested too."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(CHECKOUT / "seeit", folder / "seeit", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "seeit"], ["tag", "v0"]):
        install("git", *command, cwd=folder, HOME=str(folder))
    return folder


def test_the_main_job_runs_outside_the_checkout_from_a_wheel_and_from_git(source, tmp_path):
    install(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    install(*pip, "wheel", "--no-deps", "-w", tmp_path, source)
    (wheel,) = tmp_path.glob("seeit-*.whl")
    seeit = tmp_path / "venv/bin/seeit"
    for requirement in (wheel, f"git+{source.as_uri()}"):
        assert not seeit.exists()
        install(*pip, "install", requirement)
        assert b"BLOCKED" in subprocess.check_output([seeit, *MAIN_JOB], cwd=tmp_path)
        page = subprocess.check_output([seeit, "overview", MAIN_JOB[1], "--format=html"], cwd=tmp_path)
        assert b"</html>" in page
        install(*pip, "uninstall", "--yes", "seeit")


@pytest.fixture(scope="module")
def hook_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("pre-commit"))


@pytest.fixture
def hooked(repo, source, hook_cache, monkeypatch):
    def commit_and_install(hook, files):
        configuration = {"repos": [{"repo": str(source), "rev": "v0", "hooks": [{"id": hook}]}]}
        repo.commit(files | {".pre-commit-config.yaml": yaml.dump(configuration)})
        command = [sys.executable, "-m", "pre_commit", "install", "--install-hooks"]
        install(*command, cwd=repo.root, PRE_COMMIT_HOME=hook_cache)
        monkeypatch.setenv("PRE_COMMIT_HOME", hook_cache)
        return repo

    return commit_and_install


def objection_in(repo, *options):
    done = subprocess.run(
        ["git", "commit", "-m", "x", *options], cwd=repo.root, capture_output=True, text=True
    )
    repo.git("reset", "-q", "--hard")
    return done.stderr if done.returncode else None


def test_the_staged_hook_stops_each_exposure_and_passes_an_unrelated_commit(hooked):
    repo = hooked("seeit-staged", OLD_WARNINGS)
    for name, (expose, rule) in EXPOSURES.items():
        expose(repo)
        assert f"error {rule}" in (objection_in(repo) or ""), name
    repo.write({"README.md": "Hello.\n"}).git("add", "-A")
    assert objection_in(repo) is None


@pytest.mark.parametrize("hook", ["seeit", "seeit-staged"])
@pytest.mark.parametrize("where", ["main", "linked"])
def test_pre_commit_stops_a_bad_commit(hooked, hook, where):
    repo = hooked(hook, POLICY)
    if where == "linked":
        repo.git("worktree", "add", "-q", "../linked")
        repo = Project(repo.root.parent / "linked")
    objection = partial(objection_in, repo)

    repo.write({".cursorignore": "vault/\n!vault/a\n"}).git("add", "-A")
    assert "dead-negation" in objection()
    repo.git("rm", "-q", ".cursorignore")
    assert "expectation" in objection()
    os.remove(repo.root / ".cursorignore")
    assert "expectation" in objection("-a")
    repo.write({".cursorignore": "vault/\nlogs/\n"})
    assert objection("-a") is None


def test_the_actions_script_annotates_and_writes_the_summary(repo, source, tmp_path):
    action = yaml.safe_load((CHECKOUT / "action.yml").read_text())
    base = repo.commit(POLICY | {"vault/id_rsa": ""}).git("rev-parse", "HEAD").strip()
    inputs = {name: spec["default"] for name, spec in action["inputs"].items()} | {
        "base": base,
        "python": "false",
    }
    summary = tmp_path / "summary.md"
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "RUNNER_TOOL_CACHE": str(tmp_path / "tools"),
        "GITHUB_ACTION_PATH": str(source),
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    set_up, check, upload = action["runs"]["steps"]

    def variables(step, **given):
        return runner | {
            name: (inputs | given)[value.split()[1].removeprefix("inputs.")]
            for name, value in step["env"].items()
        }

    def run(**given):
        command = ["bash", "-eo", "pipefail", "-c", check["run"]]
        return subprocess.run(
            command, env=os.environ | variables(check, **given), capture_output=True, text=True
        )

    # No Python on the PATH will do, and the runner's cache has one.
    for name in ("python", "python3", *(f"python3.{minor}" for minor in range(11, 21))):
        write_files(tmp_path, {f"old/{name}": "#!/bin/sh\nexit 1\n"})
        (tmp_path / "old" / name).chmod(0o755)
    (tmp_path / "tools/Python/3.99.0/x64/bin").mkdir(parents=True)
    (tmp_path / "tools/Python/3.99.0/x64/bin/python3").symlink_to(os.path.realpath(sys.executable))
    path = f"{tmp_path / 'old'}:{os.environ['PATH']}"
    install("bash", "-eo", "pipefail", "-c", set_up["run"], PATH=path, **variables(set_up))
    assert (run().returncode, run(base="missing").returncode) == (0, 0)
    assert run(page="overview").returncode == 0
    page = Path(upload["with"]["path"].replace("${{ runner.temp }}", runner["RUNNER_TEMP"]))
    assert "vault/id_rsa" in page.read_text(encoding="utf-8")
    repo.commit({".cursorignore": ""})
    done = run(strict="true", since=base)
    assert (done.returncode, done.stdout.startswith("::error file=seeit.toml,line=2,")) == (1, True)
    assert "`vault/id_rsa` **a secret, now readable**" in summary.read_text()
