"""`get_symbol`, `get_context` and `repo_symbols`."""

from metes.api import Repository
from metes.mcp.tool import REPO, Parameter, Tool

TOOLS = (
    Tool(
        "get_symbol",
        "The exact, current source of one function, class or type, with line numbers. Use it "
        "instead of reading a file or grepping when you know the name. Also takes any "
        "continuation, fetch_with or metes# ref from a result.",
        {
            "symbol_id": Parameter("string", "path::Name, path::Class.method or path:10-40"),
            "id": Parameter("string", "Alias of symbol_id"),
            "query": Parameter("string", "For a ref: keep lines matching this regex"),
            "context_lines": Parameter("integer", "0-50"),
            "depth": Parameter("integer", "2 or 3 adds the bodies of what it calls"),
            "repo": REPO,
        },
        Repository.get_symbol,
    ),
    Tool(
        "get_context",
        "Outline files, folders or symbols without bodies: IDs, signatures, callers, callees, "
        "claims. Use it instead of reading an unfamiliar file.",
        {"targets": Parameter("array", "Paths or symbol IDs", required=True), "repo": REPO},
        Repository.get_context,
        reports_progress=True,
    ),
    Tool(
        "repo_symbols",
        "Every symbol of one file, nested ones too, with its lines. Fails on a syntax error unless "
        "partial.",
        {
            "path": Parameter("string", required=True),
            "language": Parameter("string"),
            "partial": Parameter("boolean"),
            "cursor": Parameter("string"),
            "repo": REPO,
        },
        Repository.repo_symbols,
    ),
)
