"""The other names under which a symbol may be called. They are found in the text."""

import re

from metes.languages.parsing import SourceFile
from metes.languages.typescript.calls.manifests import strings
from metes.languages.typescript.calls.modules import Modules

_NAME = r"[\w$]++"
_SOURCE = r"""["']([^"'\n]++)["']"""
_DEFAULT_IMPORTS = tuple(
    map(
        re.compile,
        (
            rf"import\s+(?:type\s+|\*\s*as\s+)?({_NAME})\s*(?:,[^'\";]*?)?from\s*{_SOURCE}",
            rf"default\s+as\s+({_NAME})[^'\";]*?from\s*{_SOURCE}",
            rf"(?<![\w$])({_NAME})\s*[=:]\s*require\(\s*{_SOURCE}",
            rf"[{{,]\s*(default)\s*[,}}][^'\";]*?from\s*{_SOURCE}",
        ),
    )
)
_RENAMED_DEFAULT = re.compile(rf"default\s*:\s*({_NAME})")


def aliases(modules: Modules, file: SourceFile, name: str) -> set[str]:
    text = modules.project.text(file.path) or ""
    word = rf"{re.escape(name)}(?![\w$])"
    reference = rf"(?:require\([^)]*\)\.|{_NAME}\.)*+{word}[ \t]*[,;}}\n]"
    found = set(re.findall(rf"{word}(?<![\w$].{{{len(name)}}})\s+as\s+({_NAME})", text))
    for line in (line for line in text.split("\n") if name in line):
        # `{ other: name }`, `exports.other = name`, `import other = a.name`
        found.update(re.findall(rf"(?<![\w$])({_NAME})\s*[:=]\s*{reference}", line + "\n"))
    for pattern in re.findall(r"\{([^{}]*)\}\s*=\s*(?:require|await\s+import)\(", text):
        found.update(re.findall(rf"(?<![\w$]){word}\s*:\s*({_NAME})", pattern))
    leads = r"(?:export\s+default|export\s*=|module\.exports\s*=)"
    whole = rf"{leads}(?:\s*[\w$.]+\s*=|\s*(?:async|abstract|function|class|\*))*\s*{word}"
    if name in ("default", "exports") or "default" in found or re.search(whole, text):
        found.update(_default_names(modules, file.path), ["default"])
    return found


def local_aliases(file: SourceFile, name: str) -> list[str]:
    """`super(…)` and `new this(…)` call a class too."""
    found = ["this"] if b"new this" in file.data else []
    if re.search(rb"extends\s+[\w$.]*" + re.escape(name.encode()), file.data):
        found.append("super")
    return found


def _default_names(modules: Modules, path: str) -> set[str]:
    """The names that importers give to a module's default export."""
    found: set[str] = set()
    exporters = [path]
    for exporter in exporters:
        for importer in _importers(modules, exporter):
            text = modules.project.text(importer) or ""
            folder = importer.rpartition("/")[0]
            found.update(_RENAMED_DEFAULT.findall(text))
            for name, source in (pair for one in _DEFAULT_IMPORTS for pair in one.findall(text)):
                if exporter in (modules.locate(folder, source, plain) for plain in (False, True)):
                    found.add(name)
                    if name in ("default", "exports") and importer not in exporters:
                        exporters.append(importer)
    return found - {"exports"}


def _importers(modules: Modules, path: str) -> list[str]:
    """The files that may import a module. Most must spell its name, or its folder's."""
    project = modules.project
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    packages = modules.packages.around(folder)[:1]
    words = [stem, *(word for one in packages for word in strings(one.manifest.get("name")))]
    if stem == "index":
        words = ["import", "require", "export"]
    return sorted({found for word in words for found in project.paths_mentioning(word)})
