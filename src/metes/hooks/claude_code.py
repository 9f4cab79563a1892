"""Claude Code's hook events, as https://code.claude.com/docs/en/hooks describes them."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from metes.errors import UsageError
from metes.hooks import Adapter, Reply, Settings, Verdict
from metes.hooks.changes import Change, Replacement

if TYPE_CHECKING:
    from metes.hooks.gate import Gate
    from metes.hooks.requests import ClaimRequest

_EDITORS = ("Edit", "MultiEdit", "NotebookEdit", "Write")
_SHELLS = ("Bash", "PowerShell")

EVENTS = {
    "PreToolUse": f"^({'|'.join(_EDITORS + _SHELLS)}|mcp__.+__claim)$",
    "PostToolUse": f"^({'|'.join(_EDITORS)})$",
    "SubagentStop": None,
    "SessionEnd": None,
}
"""The events to run the hook on, each with its matcher."""

_REFUSE = 2
_MOST_MESSAGES = 10


def _respond(event: dict[str, Any], settings: Settings) -> Reply:
    name = event.get("hook_event_name") or "PreToolUse"
    if name in ("PreToolUse", "PostToolUse"):
        return _reply(_tool_call(event, settings, pending=name == "PreToolUse"))
    if name == "SessionEnd":
        _gate(event | {"agent_id": None}, settings).end()
    elif name == "SubagentStop" and event.get("agent_id"):
        _gate(event, settings).end()
    return Reply()


def _tool_call(event: dict[str, Any], settings: Settings, pending: bool) -> Verdict:
    tool, arguments = _text(event, "tool_name"), event.get("tool_input")
    if not isinstance(arguments, dict):
        raise _malformed("tool_input")
    if tool in _EDITORS:
        change = _change(tool, arguments)
        if pending:
            return _gate(event, settings).before_edit(change)
        _gate(event, settings).after_edit(change.path)
    elif requests := _requests(tool, arguments, _cwd(event)):
        _gate(event, settings).note_requests(requests, pending=pending)
    return Verdict()


def _change(tool: str, arguments: dict[str, Any]) -> Change:
    if tool == "NotebookEdit":
        return Change(_text(arguments, "notebook_path"))
    path = _text(arguments, "file_path")
    if tool == "Write":
        return Change(path, content=_text(arguments, "content"))
    edits = arguments.get("edits") if tool == "MultiEdit" else [arguments]
    if not (isinstance(edits, list) and all(isinstance(edit, dict) for edit in edits)):
        raise _malformed("edits")
    return Change(path, replacements=[_replacement(edit) for edit in edits])


def _replacement(edit: dict[str, Any]) -> Replacement:
    everywhere = edit.get("replace_all") in (True, "true")
    return Replacement(_text(edit, "old_string"), _text(edit, "new_string"), everywhere)


def _requests(tool: str, arguments: dict[str, Any], cwd: str) -> list[ClaimRequest]:
    # Most shell commands are none of our business, and shouldn't wait for these imports.
    if tool in _SHELLS and "claim" in _text(arguments, "command"):
        from metes.hooks.requests import in_script

        return in_script(arguments["command"], cwd)
    if tool.startswith("mcp__") and tool.endswith("__claim"):
        from metes.hooks.requests import in_tool_call

        return in_tool_call(arguments)
    return []


def _gate(event: dict[str, Any], settings: Settings) -> Gate:
    from metes.hooks.gate import Gate, identify

    agent = identify(str(event.get("session_id") or ""), str(event.get("agent_id") or ""))
    return Gate(agent, _cwd(event), os.environ.get("CLAUDE_PROJECT_DIR"), settings)


def _cwd(event: dict[str, Any]) -> str:
    return os.path.abspath(_text(event, "cwd") if event.get("cwd") else ".")


def _text(fields: dict[str, Any], name: str) -> str:
    if not isinstance(value := fields.get(name), str):
        raise _malformed(name)
    return value


def _malformed(name: str) -> UsageError:
    return UsageError(
        "invalid_event", f"The event has no usable {name!r}. Is this hook run by Claude Code?"
    )


def _reply(verdict: Verdict) -> Reply:
    if verdict.refusals:
        return Reply(_REFUSE, errors=_listed("Metes refused this edit.", verdict.refusals))
    if not verdict.warnings:
        return Reply()
    # No `permissionDecision`: "allow" would skip the user's own permission prompt.
    context = _listed("Metes let this edit through, with a warning.", verdict.warnings)
    output = {"hookEventName": "PreToolUse", "additionalContext": context}
    return Reply(output=json.dumps({"hookSpecificOutput": output}))


def _listed(heading: str, messages: Sequence[str]) -> str:
    more = len(messages) - _MOST_MESSAGES
    return "\n".join([heading, *messages[:_MOST_MESSAGES], *[f"And {more} more."] * (more > 0)])


def _excuse(message: str) -> Reply:
    return Reply(output=json.dumps({"systemMessage": message}))


ADAPTER = Adapter(_respond, _excuse)
