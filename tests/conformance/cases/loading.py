"""Instruction files and skills that people expect a program to load, and whether it does."""

CLAUDE_CODE = []
GEMINI_CLI = []
CODEX = []
