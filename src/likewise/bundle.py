"""Where the workflow's own files are: inside the package in a wheel, above it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "_bundle" if (_PACKAGE / "_bundle").is_dir() else _PACKAGE.parents[1]

SNAKEFILE = str(ROOT / "Snakefile")
SPLIT_MODULE = str(ROOT / "workflow" / "split_table.smk")
AUDIT_MODULE = str(ROOT / "workflow" / "audit_tables.smk")
CONFIGS = ROOT / "config"
DATA = ROOT / "data"
PROFILES = ROOT / "workflow" / "profiles"
