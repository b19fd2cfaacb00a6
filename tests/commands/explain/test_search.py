import os
import subprocess
import unicodedata
from random import Random

import pytest

from seeit.commands.explain import search as grep

FILES = {
    "auth/session.ts": "refreshToken(); // the payment was declined",
    "auth/login.ts": "refreshToken",
    "web/session.ts": "refreshTokens",
    "out/copy.ts": "refreshToken",
    "vault/copy.ts": "refreshToken",
    ".gitignore": "out/\n",
    ".cursorignore": "vault/\n",
}


@pytest.mark.parametrize(
    ("path", "prompt", "expected"),
    [
        ("auth/session.ts", "fix session.ts.", {"pull": "named", "namesakes": ["web/session.ts"]}),
        ("auth/session.ts", "fix my-session.tsx", {"pull": "topical"}),
        (
            "auth/session.ts",
            "who calls refreshToken?",
            {"pull": "exact", "terms": ["refreshToken"], "rivals": 1},
        ),
        ("auth/session.ts", 'it logs "was declined"', {"pull": "exact", "rivals": 0}),
        ("auth/session.ts", "why do we lose a Payment", {"pull": "topical", "terms": ["payment"]}),
        ("auth/session.ts", "what was the plan", {"pull": "none"}),
        ("web/session.ts", "who calls refreshToken?", {"pull": "none"}),
        ("out/copy.ts", "who calls refreshToken?", {"pull": "none"}),
    ],
)
def test_how_strongly_a_prompt_leads_to_a_file(repo, path, prompt, expected):
    search = repo.write(FILES).answer(path, "--prompt", prompt)["search"]
    assert {key: search[key] for key in expected} == expected


def test_a_weak_pull_is_labelled_an_estimate_and_comes_with_a_mention(repo):
    answer = repo.write(FILES).answer("auth/session.ts", "--prompt", "payment")
    assert answer["reasons"][-1]["evidence"] == "estimated"
    assert "@auth/session.ts" in answer["advice"][0]["message"]


@pytest.mark.parametrize("word", ["a_b", "aB", "a.b", "b a"])
def test_hits_are_those_of_git_grep(repo, monkeypatch, word):
    monkeypatch.setattr(grep, "_BLOCK_BYTES", 16)
    monkeypatch.setattr(grep, "_FILES_FOR_A_WORKER", 100)
    random = Random(word)
    files = {f"f{number}": "".join(random.choices([word, *"ab_ .\nxxx"], k=25)) for number in range(300)}
    repo.write(files | {"binary": f"\0 {word}"}).git("add", "-A")
    expected = subprocess.run(["git", "grep", "-IlwF", word], capture_output=True, text=True).stdout.split()
    assert 10 < len(expected) < 290
    assert sorted(grep.search_files(str(repo.root), [*files, "binary", "gone"], [word.encode()])) == expected


@pytest.mark.parametrize("paths", [[], [".env"], ["id_rsa", "auth/login.ts"]])
def test_names_only_searches_no_secret(repo, monkeypatch, paths):
    repo.write(FILES | {"id_rsa": "refreshToken", ".env": "refreshToken"})
    opened, real_open = set(), os.open
    monkeypatch.setattr(
        os, "open", lambda path, *more: opened.add(os.path.basename(path)) or real_open(path, *more)
    )
    assert repo.run("explain", *paths, "--names-only", "--prompt", "who calls refreshToken?").code == 0
    assert opened.isdisjoint({"id_rsa", ".env"})
    assert paths == [".env"] or "login.ts" in opened


def test_a_prompt_alone_lists_where_it_leads(repo):
    repo.write({"a/auth/index.ts": "", "b/index.ts": "", "c.py": "refreshToken()", "d.py": "other"})
    answers = repo.json("--prompt", "为什么refreshToken在auth/index.ts里失败")["files"]
    assert [(answer["path"], answer["search"]["rivals"]) for answer in answers] == [
        ("a/auth/index.ts", 0),
        ("c.py", 0),
    ]
    assert "search: maybe" in repo.run("b/index.ts", "--prompt", "see index.ts").out


def test_letters_beyond_ascii_match_in_any_case_and_encoding(repo):
    repo.write({"a.txt": "Заказ ÉCHOUE"})
    prompt = unicodedata.normalize("NFD", "заказ échoue")
    assert repo.answer("a.txt", "--prompt", prompt)["search"]["terms"] == ["заказ", "échoue"]
