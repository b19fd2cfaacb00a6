"""The settings of Claude Code that seeit models, or that cannot change which files are seen."""

from collections.abc import Iterator

from seeit.assistants.settings import Settings, unknown_about, unknown_settings
from seeit.ignore.policy import UnknownSetting
from seeit.model import Channel
from seeit.workspace.workspace import Workspace

_EVERYTHING: tuple[Channel, ...] = ("read", "search", "mention", "terminal")
_SHELL: tuple[Channel, ...] = ("search", "terminal")
# For each table, what an unknown key in it could reopen, and the known keys.
_TABLES = {
    "permissions": (
        _EVERYTHING,
        """allow ask deny read additionalDirectories blockReadsOutsideWorkingDirectories defaultMode
        disableAutoMode disableBypassPermissionsMode""",
    ),
    "sandbox": (
        _SHELL,
        """enabled enabledPlatforms failIfUnavailable allowUnsandboxedCommands autoAllowBashIfSandboxed
        excludedCommands filesystem credentials network ignoreViolations ripgrep allowAppleEvents bwrapPath
        socatPath enableWeakerNestedSandbox enableWeakerNetworkIsolation""",
    ),
    "sandbox.filesystem": (
        _SHELL,
        "allowRead denyRead allowWrite denyWrite allowManagedReadPathsOnly disabled",
    ),
    "sandbox.credentials": (_SHELL, "files envVars allowPlaintextInject"),
}
_TOP = """permissions permission sandbox allowManagedPermissionRulesOnly skipDangerousModePermissionPrompt
    skipAutoPermissionPrompt claudeMd claudeMdExcludes autoMemoryEnabled autoMemoryDirectory
    includeGitInstructions""".split()  # noqa: SIM905


def unknown_in(workspace: Workspace, file: Settings) -> Iterator[UnknownSetting]:
    yield from unknown_about("permission|sandbox", workspace, file, (), _TOP, _EVERYTHING)
    yield from unknown_about("claudemd|memory|instruction", workspace, file, (), _TOP)
    for table, (may_open, known) in _TABLES.items():
        yield from unknown_settings(workspace, file, tuple(table.split(".")), known.split(), may_open)
