"""Reads a JSON list of paths, and prints the classes and functions of each valid file."""

import ast
import json
import sys


def symbols_of(module: ast.Module) -> list[tuple[str, str, int, int]]:
    found = []
    pending = [(module, "")]
    while pending:
        node, prefix = pending.pop()
        if isinstance(node, ast.ClassDef):
            found.append(("class", node.name, node.lineno, node.end_lineno))
            prefix = f"{node.name}."
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found.append(("function", prefix + node.name, node.lineno, node.end_lineno))
        children = ast.iter_child_nodes(node)
        pending += [(child, prefix) for child in children if not isinstance(child, ast.expr)]
    return found


def main() -> None:
    found = {}
    for path in json.load(sys.stdin):
        with open(path, "rb") as file:
            try:
                found[path] = symbols_of(ast.parse(file.read()))
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
