"""A report is a list of sections, written as one HTML file with its pictures inside."""

import base64
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, FileSystemLoader

from sandbox import style
from sandbox.results.tables import Table, tables_html
from sandbox.storage.files import atomic_write, write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


class Chart(NamedTuple):
    """A figure as the contents of its two files."""

    png: bytes
    pdf: bytes


@dataclass(frozen=True)
class Section:
    """Plain-text paragraphs, then a command to copy, then a figure, then tables."""

    title: str
    text: Sequence[str] = ()
    figure: "Figure | Chart | None" = None
    tables: Sequence[Table] = ()
    command: str = ""


def write_report(path: Path, title: str, lead: str, sections: Sequence[Section]) -> None:
    """Write the page, and its charts as PDFs in a folder beside it."""
    sections = [rendered(section) for section in sections]
    write_page(path, title, lead, sections)
    charts = [(each.title, each.figure) for each in sections if isinstance(each.figure, Chart)]
    for number, (heading, chart) in enumerate(charts, start=1):
        name = "-".join(re.findall("[a-z0-9]+", heading.lower()))[:60]
        with atomic_write(path.parent / f"{path.stem}-charts" / f"{number:02}-{name}.pdf") as draft:
            draft.write_bytes(chart.pdf)


def write_page(path: Path, title: str, lead: str, sections: Sequence[Section]) -> None:
    page = TEMPLATES.get_template("page.html")
    tools = {"style": style, "base64_png": _base64_png, "tables_html": tables_html}
    write_text(path, page.render(title=title, lead=lead, sections=sections, **tools))


def rendered(section: Section) -> Section:
    """The section with its figure as a `Chart`. This is the slow part, which a worker can do."""
    figure = section.figure
    if figure is None or isinstance(figure, Chart):
        return section
    png = _png(figure)
    for image in (image for axes in figure.axes for image in axes.images):
        image.set_interpolation("none")  # A PDF then holds the pixels as they are.
    # Without a date, a rerun gives the same bytes.
    pdf = _saved(figure, format="pdf", dpi=320, metadata={"CreationDate": None})
    return replace(section, figure=Chart(png, pdf))


def _base64_png(figure: "Figure | Chart") -> str:
    return base64.b64encode(figure.png if isinstance(figure, Chart) else _png(figure)).decode()


def _png(figure: "Figure") -> bytes:
    return _saved(figure, format="png", dpi=160)


def _saved(figure: "Figure", **options: Any) -> bytes:
    from sandbox.report.charts import save_chart  # matplotlib is slow to import

    file = io.BytesIO()
    save_chart(figure, file, **options)
    return file.getvalue()
