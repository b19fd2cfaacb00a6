"""`seeit overview --format json`. Each part has the same records as the command that it comes from."""

from collections.abc import Sequence

from seeit.cli.output.check_formats import finding_record
from seeit.cli.output.json_records import Record, chat_record, coverage_fields, secret_record, way_record
from seeit.cli.output.leaks import leaks_json
from seeit.cli.output.startup import standing_records
from seeit.commands.overview import Machine, Overview, SecretFile


def overview_json(results: Sequence[Overview]) -> Record:
    if len(results) == 1:
        return _fields(results[0])
    return {"repositories": map(_repository_record, results)}


def _repository_record(result: Overview) -> Record:
    record = {"path": result.name, "failure": result.failure or None}
    return record if result.failure else record | _fields(result)


def _fields(result: Overview) -> Record:
    names = [assistant.name for assistant in result.assistants]
    hook = result.hook
    return {
        "assistants": names,
        **coverage_fields(result.coverage),
        "secrets": [_secret_file_record(file, names) for file in result.secrets],
        "dumps": [_access_record(path, accesses, names) for path, accesses in result.dumps.items()],
        "standing": standing_records(result.loads),
        "chat": result.chat and chat_record(result.chat[1]) | {"assistant": result.chat[0].name},
        "leaks": result.leaks and leaks_json(result.leaks),
        "machine": result.machine and _machine_record(result.machine, names),
        "hook": hook and {"runs": hook.runs, "file": hook.file or None, "message": hook.message},
        "next": result.next_step.command if result.next_step else "",
        "left_to_you": result.left_to_you,
        "findings": list(map(finding_record, result.findings)),
    }


def _secret_file_record(file: SecretFile, names: Sequence[str]) -> Record:
    return secret_record(file.path, file.secret) | {
        "access": dict(zip(names, file.accesses, strict=True)),
        "exposed": file.is_open,
        "searched": file.is_searched,
        "disputed": file.is_disputed,
        "open_ways": {name: list(map(way_record, ways)) for name, ways in zip(names, file.ways, strict=True)},
    }


def _access_record(path: str, accesses: Sequence[str], names: Sequence[str]) -> Record:
    return {"path": path, "access": dict(zip(names, accesses, strict=True))}


def _machine_record(machine: Machine, names: Sequence[str]) -> Record:
    files = [_access_record(path, accesses, names) for path, _, accesses in machine.files]
    return {"files": files, "variables": machine.variables}
