"""Digests of library code. Snakemake does not see imports, so each rule carries one as a param."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
_LAZY_IMPORT = re.compile(r"^(likewise[\w.]+):\w+$")


@cache
def stage(name: str) -> str:
    """Tag `module:function` with a digest of the module and of all of likewise that it imports."""
    digest = sha256()
    for path in sorted(_reachable(name.partition(":")[0])):
        digest.update(path.read_bytes())
    return f"{name}@{digest.hexdigest()[:16]}"


def _reachable(module: str) -> set[Path]:
    found: set[Path] = set()
    pending = list(_files(module))
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += _uses(path)
    return found


def _files(module: str) -> Iterator[Path]:
    package, *inner = module.split(".")
    if package == "likewise":
        stem = _PACKAGE.joinpath(*inner)
        yield from filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"])


@cache
def _uses(path: Path) -> list[Path]:
    """The files that a module imports, and the page templates beside it."""
    if path.suffix != ".py":
        return []
    modules = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            # A registry names what it imports later as "likewise.module:name".
            modules += _LAZY_IMPORT.findall(node.value)
    imported = [file for module in modules for file in _files(module)]
    return imported + list(path.parent.glob("templates/**/*.html"))
