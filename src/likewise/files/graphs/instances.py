"""Read a family of instances from users' files."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from scipy.sparse import csr_array

from likewise.arrays import Array, Floats
from likewise.files import limits
from likewise.files.errors import naming
from likewise.files.graphs.edges import parse_edges
from likewise.files.graphs.matrices import read_csv_matrix, read_npy
from likewise.files.graphs.tsplib import parse_tsplib
from likewise.files.text import read_text

_EXTENSIONS = {".gz", ".npy", ".csv", ".tsv", ".tsp", ".atsp", ".txt", ".mc"}


@dataclass(frozen=True)
class Instance:
    name: str
    """From the file's name. It is unique in the family, and safe as part of a file name."""
    matrix: Array | csr_array
    coordinates: Floats | None = None
    """Where to draw each city."""


NOTATIONS: dict[str, Callable[[str, str], Instance]] = {
    "tsplib": lambda name, text: Instance(name, *parse_tsplib(text)),
    "edges": lambda name, text: Instance(name, parse_edges(text)),
}


def read_instances(notation: str, paths: Iterable[Path | str]) -> list[Instance]:
    """Read the instances in `paths`, in order.

    A .npy file holds a matrix or a stack, and a .csv or .tsv file a matrix. Any other file is
    written in `notation`, one of `NOTATIONS`. Text may be gzipped.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "path.txt").write_text("3 2\\n1 2 5\\n2 3 -1\\n")
    ...     (graph,) = read_instances("edges", [Path(folder, "path.txt")])
    >>> graph.name, graph.matrix.toarray().tolist()
    ('path', [[0.0, 5.0, 0.0], [5.0, 0.0, -1.0], [0.0, -1.0, 0.0]])
    """
    family: dict[str, Instance] = {}
    cells = 0
    for path in map(Path, paths):
        with naming(path):
            for instance in _read_file(notation, path):
                cells += instance.matrix.size
                limits.check_limit(cells, limits.CELLS, "costs in one family")
                name = instance.name
                # Some file systems do not tell letter case apart.
                while name.casefold() in family:
                    name = f"{name}-{len(family)}"
                family[name.casefold()] = replace(instance, name=name)
    return list(family.values())


def _read_file(notation: str, path: Path) -> list[Instance]:
    stem, extensions = path, set()
    while stem.suffix.lower() in _EXTENSIONS:
        extensions.add(stem.suffix.lower())
        stem = Path(stem.stem)
    name = stem.name.encode(errors="replace").decode()
    if ".npy" in extensions:
        stored = read_npy(path)
        if stored.ndim == 2:
            return [Instance(name, stored)]
        digits = len(str(len(stored) - 1))
        return [Instance(f"{name}-{i:0{digits}}", matrix) for i, matrix in enumerate(stored)]
    if extensions & {".csv", ".tsv"}:
        return [Instance(name, read_csv_matrix(path))]
    return [NOTATIONS[notation](name, read_text(path))]
