"""Claude Code's settings files: which are in force, and which it rejects."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from seeit.assistants.claude_code import user_folder
from seeit.assistants.settings import KnownKeys, Place, Settings, first_set, own_variables, read_layers
from seeit.core.environment import Environment
from seeit.core.model import EVERY_CHANNEL, Channel
from seeit.core.records import MalformedJsonError, field, items, mapping, parse_object, text
from seeit.core.text import decode, decode_utf8
from seeit.core.tree import split
from seeit.core.workspace import Workspace

PROJECT, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
# The user's copy of the settings that an organization sends from its server.
SERVER_MANAGED = "remote-settings.json"
DENY, ALLOW_READ = "permissions.deny", "sandbox.filesystem.allowRead"
WHOLE_TOOL = ("Read", "Read()", "Read(*)")
VOID = "so Claude Code ignores the whole file"


def managed_folder(environment: Environment) -> str:
    return environment.system_folder(
        linux="etc/claude-code",
        darwin="Library/Application Support/ClaudeCode",
        win32="Program Files/ClaudeCode",
    )


def _root_and_top(workspace: Workspace) -> list[str]:
    return ["", *workspace.ancestors(within_repository=True)[:1]]


SETTINGS = (
    Place(SERVER_MANAGED, user_folder, "managed", is_rare=True),
    Place("managed-settings.d/*.json", managed_folder, "managed"),
    Place("managed-settings.json", managed_folder, "managed"),
    Place(LOCAL, search=_root_and_top, is_local=True),
    Place(PROJECT),
    Place("settings.json", user_folder, "user"),
)


def all_settings(workspace: Workspace) -> list[Settings]:
    return [with_type_fault(each) for each in read_layers(workspace, SETTINGS, read_one)]


def in_force(workspace: Workspace) -> list[Settings]:
    return [each for each in all_settings(workspace) if each.fault is None]


def base_of(file: Settings) -> str:
    """The folder at which a file's `/x` rules are anchored."""
    return split(file.file)[0] if file.scope == "user" else ""


def variable(workspace: Workspace, name: str) -> str:
    """A variable's value, from `env` in the settings, or else from the user's environment."""
    return str(
        first_set(in_force(workspace), "env", name)[0] or own_variables(workspace).get(name, "")
    ).lower()


def read_one(workspace: Workspace, file: str) -> Settings:
    return _parsed(file, workspace.read(file, "settings") or b"")


@lru_cache(maxsize=256)
def _parsed(file: str, data: bytes) -> Settings:
    text, values, fault = decode(data), {}, None
    try:
        values = parse_object(decode_utf8(data))
    except MalformedJsonError as error:
        fault = MalformedJsonError(
            f"{error.cause} (it must be UTF-8, with no comment or trailing comma)", error.line
        )
        with suppress(MalformedJsonError):
            values = parse_object(text, lenient=True)
    return Settings(file, text, values, fault=fault)


def with_type_fault(file: Settings) -> Settings:
    # In managed settings, a bad value costs only itself.
    if file.fault or file.scope == "managed" or not (wrong := file.values and first_fault(file.values)):
        return file
    keys, expected = wrong
    return file._replace(
        fault=MalformedJsonError(f"{'.'.join(keys)} must be {expected}", file.line_of(f'"{keys[-1]}"'))
    )


def edited(text: str, changes: Mapping[str, list[str] | bool], *, repeats: bool = False) -> str | None:
    """A settings file with some dotted keys set, or their lists extended. None if it cannot be edited.

    An item that a list already has is added only with `repeats`.
    """
    from seeit.core.editing import json_with, parse_json

    values = parse_json(text)
    if values is None or first_fault(values):
        return None
    result: str | None = text
    for name, value in changes.items():
        keys = name.split(".")
        if isinstance(value, list) and not repeats:
            value = [item for item in value if item not in items(values, *keys)]
        if result is not None and value != []:
            result = json_with(result, keys, value)
    return result


class _Type(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def _one_of(*choices: str) -> _Type:
    return _Type(f"one of {', '.join(choices)}", lambda value: isinstance(value, str) and value in choices)


def _are_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_command(hook: Any) -> bool:
    kind = text(hook, "type")
    if kind not in ("command", "prompt", "agent", "http", "mcp_tool") or (
        kind == "command" and "command" not in hook
    ):
        return False
    return type(hook.get("timeout", 1)) in (int, float)


def _are_hook_groups(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(field(group, "hooks"), list)
        and isinstance(group.get("matcher", ""), str)
        and all(map(_is_command, group["hooks"]))
        for group in value
    )


_STRING = _Type("a string", lambda value: isinstance(value, str))
_FLAG = _Type("true or false", lambda value: isinstance(value, bool))
_NUMBER = _Type("a number", lambda value: type(value) in (int, float))
_OBJECT = _Type("an object", lambda value: isinstance(value, dict))
_LIST = _Type("a list", lambda value: isinstance(value, list))
_STRINGS = _Type("a list of strings", _are_strings)
_GUARD_HOOKS = _Type(
    'a list of {"matcher", "hooks"} groups', lambda value: value is None or _are_hook_groups(value)
)

# A key comes after the object that holds it.
_TYPES = {
    """
    permissions env modelOverrides statusLine fileSuggestion enabledPlugins sandbox sandbox.network
    sandbox.network.tlsTerminate sandbox.ignoreViolations sandbox.filesystem sandbox.ripgrep
    sandbox.credentials spinnerVerbs skillOverrides worktree pluginConfigs autoMode voice
    """: _OBJECT,
    """
    permissions.allow permissions.ask allowedChannelPlugins strictKnownMarketplaces sandbox.credentials.files
    sandbox.credentials.envVars spinnerVerbs.verbs worktree.sparsePaths worktree.symlinkDirectories
    blockedMarketplaces autoMode.allow autoMode.soft_deny autoMode.environment autoMode.hard_deny sshConfigs
    permissions.deny
    """: _LIST,
    """
    claudeMdExcludes permissions.additionalDirectories availableModels enabledMcpjsonServers
    disabledMcpjsonServers httpHookAllowedEnvVars allowedHttpHookUrls sandbox.network.allowUnixSockets
    sandbox.network.allowedDomains sandbox.network.deniedDomains sandbox.network.allowMachLookup
    sandbox.excludedCommands sandbox.filesystem.allowWrite sandbox.filesystem.denyWrite
    sandbox.filesystem.denyRead sandbox.filesystem.allowRead sandbox.ripgrep.args companyAnnouncements
    fallbackModel pluginSuggestionMarketplaces
    """: _STRINGS,
    """
    $schema apiKeyHelper awsCredentialExport awsAuthRefresh attribution.commit attribution.pr plansDirectory
    language model fileSuggestion.type fileSuggestion.command otelHeadersHelper outputStyle
    sandbox.network.tlsTerminate.caCertPath sandbox.network.tlsTerminate.caKeyPath sandbox.ripgrep.command
    prUrlTemplate pluginTrustMessage agent autoMemoryDirectory minimumVersion advisorModel gcpAuthRefresh
    requiredMaximumVersion requiredMinimumVersion claudeMd processWrapper
    """: _STRING,
    """
    feedbackSurveyRate statusLine.padding sandbox.network.httpProxyPort sandbox.network.socksProxyPort
    skillListingMaxDescChars skillListingBudgetFraction
    """: _NUMBER,
    """
    autoMemoryEnabled attribution.sessionUrl includeGitInstructions includeCoAuthoredBy respectGitignore
    fastMode fastModePerSessionOptIn enableAllProjectMcpServers disableAllHooks allowManagedHooksOnly
    allowManagedPermissionRulesOnly statusLine.hideVimModeIndicator skipWebFetchPreflight
    sandbox.network.allowLocalBinding sandbox.network.allowAllUnixSockets
    sandbox.network.allowManagedDomainsOnly sandbox.network.strictAllowlist sandbox.autoAllowBashIfSandboxed
    sandbox.enableWeakerNetworkIsolation sandbox.enableWeakerNestedSandbox sandbox.allowUnsandboxedCommands
    sandbox.enabled sandbox.filesystem.allowManagedReadPathsOnly sandbox.filesystem.disabled
    sandbox.failIfUnavailable sandbox.credentials.allowPlaintextInject sandbox.allowAppleEvents
    spinnerTipsEnabled terminalProgressBarEnabled showTurnDuration prefersReducedMotion alwaysThinkingEnabled
    allowManagedMcpServersOnly autoMode.classifyAllShell channelsEnabled disableSkillShellExecution
    forceRemoteSettingsRefresh showClearContextOnPlanAccept showThinkingSummaries
    skipDangerousModePermissionPrompt useAutoModeDuringPlan voiceEnabled wslInheritsWindowsSettings
    autoCompactEnabled disableAgentView enforceAvailableModels fileCheckpointingEnabled respondToBashCommands
    voice.enabled voice.autoSubmit wheelScrollAccelerationEnabled disableBundledSkills awaySummaryEnabled
    autoScrollEnabled allowAllClaudeAiMcps agentPushNotifEnabled axScreenReader disableArtifact
    disableClaudeAiConnectors disableRemoteControl disableWorkflows inputNeededNotifEnabled
    remoteControlAtStartup syntaxHighlightingDisabled verbose workflowKeywordTriggerEnabled enableArtifact
    emojiCompletionEnabled disableSideloadFlags
    """: _FLAG,
    "autoUpdatesChannel": _one_of("stable", "latest"),
    "permissions.disableBypassPermissionsMode": _one_of("disable"),
    "permissions.disableAutoMode": _one_of("disable"),
    "spinnerVerbs.mode": _one_of("append", "replace"),
    "worktree.baseRef": _one_of("fresh", "head"),
    "parentSettingsBehavior": _one_of("first-wins", "merge"),
    "defaultShell": _one_of("bash", "powershell"),
    "disableDeepLinkRegistration": _one_of("disable"),
    "tui": _one_of("fullscreen", "default"),
    "voice.mode": _one_of("hold", "tap"),
    "disableAutoMode": _one_of("disable"),
    "workflowSizeGuideline": _one_of("unrestricted", "small", "medium", "large"),
    "permissions.defaultMode": _one_of(
        "default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"
    ),
    "cleanupPeriodDays": _Type("a whole number from 1", lambda value: type(value) is int and value > 0),
    "attribution": _Type("an object", lambda value: isinstance(value, dict | bool)),
    "statusLine": _Type(
        '{"type": "command", "command": ...}',
        lambda value: text(value, "type") == "command" and bool(text(value, "command")),
    ),
    "enabledPlugins": _Type(
        "an object of true, false or lists",
        lambda value: all(isinstance(each, bool | list) for each in mapping(value).values()),
    ),
    # A broken hook is dropped, unless it is one that could have refused a call.
    "hooks.PreToolUse hooks.PermissionRequest": _GUARD_HOOKS,
    "hooks": _Type("an object", lambda value: not (isinstance(value, list) and "PreToolUse" in str(value))),
    "PreToolUse": _Type("under hooks", lambda value: not value),
}


_TYPED_KEYS = [(name.split("."), expected) for names, expected in _TYPES.items() for name in names.split()]


def first_fault(values: dict[str, Any]) -> tuple[list[str], str] | None:
    """The keys that lead to a value of the wrong type, and what it must be."""
    for keys, expected in (each for each in _TYPED_KEYS if each[0][0] in values):
        holder = mapping(values, *keys[:-1])
        if keys[-1] in holder and not expected.accepts(holder[keys[-1]]):
            return keys, expected.description
    return None


_SHELL: tuple[Channel, ...] = ("search", "terminal")


KNOWN_KEYS = (
    KnownKeys(
        "",
        """permissions permission sandbox allowManagedPermissionRulesOnly skipDangerousModePermissionPrompt
        skipAutoPermissionPrompt""",
        EVERY_CHANNEL,
        "permission|sandbox",
    ),
    KnownKeys(
        "",
        "claudeMd claudeMdExcludes autoMemoryEnabled autoMemoryDirectory includeGitInstructions",
        topic="claudemd|memory|instruction",
    ),
    KnownKeys(
        "permissions",
        """allow ask deny read additionalDirectories blockReadsOutsideWorkingDirectories defaultMode
        disableAutoMode disableBypassPermissionsMode""",
        EVERY_CHANNEL,
    ),
    KnownKeys(
        "sandbox",
        """enabled enabledPlatforms failIfUnavailable allowUnsandboxedCommands autoAllowBashIfSandboxed
        excludedCommands filesystem credentials network ignoreViolations ripgrep allowAppleEvents bwrapPath
        socatPath enableWeakerNestedSandbox enableWeakerNetworkIsolation""",
        _SHELL,
    ),
    KnownKeys(
        "sandbox/filesystem",
        "allowRead denyRead allowWrite denyWrite allowManagedReadPathsOnly disabled",
        _SHELL,
    ),
    KnownKeys("sandbox/credentials", "files envVars allowPlaintextInject", _SHELL),
)
