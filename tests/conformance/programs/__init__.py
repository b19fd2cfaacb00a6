from tests.conformance.programs import claude_code, codex, gemini_cli

PROGRAMS = {each.name: each for each in (claude_code.PROGRAM, gemini_cli.PROGRAM, codex.PROGRAM)}
