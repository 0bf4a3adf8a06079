"""A report is a list of sections, written as one HTML file with its pictures inside."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader

from sandbox import style
from sandbox.results.tables import Table, tables_html
from sandbox.storage.files import write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


@dataclass(frozen=True)
class Section:
    """Plain-text paragraphs, then a figure, then tables."""

    title: str
    text: Sequence[str] = ()
    figure: "Figure | None" = None
    tables: Sequence[Table] = ()


def write_report(path: Path, title: str, lead: str, sections: Sequence[Section]) -> None:
    page = TEMPLATES.get_template("page.html")
    tools = {"style": style, "png": _png, "tables_html": tables_html}
    write_text(path, page.render(title=title, lead=lead, sections=sections, **tools))


def _png(figure: "Figure") -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=160)
    return base64.b64encode(picture.getvalue()).decode()
