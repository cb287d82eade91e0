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


def write_page(path: Path, template: str | Path, **context: Any) -> None:
    """Render `template`, which extends base.html. Every value is escaped unless it is Markup.

    A name is looked up in this package's templates. Other packages give a path.
    """
    if isinstance(template, Path):
        layout = _TEMPLATES.from_string(template.read_text(encoding="utf-8"))
    else:
        layout = _TEMPLATES.get_template(template)
    page = layout.render(version=__version__, **context)
    with atomic(path) as draft:
        # A file's name need not be valid text.
        draft.write_text(page, encoding="utf-8", errors="replace")
