"""Fill a template and write it as one offline page."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from likewise import __version__
from likewise.files.atomic import atomic

_TEMPLATES = Environment(
    loader=PackageLoader("likewise.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_page(path: Path, template: str, **context: Any) -> None:
    """Render `template`, which extends base.html. Every value is escaped unless it is Markup."""
    page = _TEMPLATES.get_template(template).render(version=__version__, **context)
    with atomic(path) as draft:
        draft.write_text(page, encoding="utf-8")
