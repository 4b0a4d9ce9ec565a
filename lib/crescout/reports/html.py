"""A report as one self-contained HTML file, and its figures as files of their own."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import polars as pl
from matplotlib.figure import Figure

from crescout import __version__
from crescout.base.errors import FilePath
from crescout.formats.outputs import write_lines
from crescout.reports.style import figure_style


@dataclass(frozen=True)
class Section:
    """A heading, what it means, and a figure or a table or both."""

    title: str
    text: str
    #: The figure's file name without its suffix, and what draws it.
    figure: tuple[str, Callable[[], Figure]] | None = None
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()


def table_section(
    title: str,
    text: str,
    table: pl.DataFrame,
    figure: tuple[str, Callable[[], Figure]] | None = None,
) -> Section:
    """Return a section that shows a table, without its empty columns."""
    table = table.select(own.name for own in table if own.null_count() < len(own))
    rows = [
        ["" if v is None else f"{v:.3g}" if isinstance(v, float) else str(v) for v in row]
        for row in table.rows()
    ]
    return Section(title, text, figure, [name.replace("_", " ") for name in table.columns], rows)


@dataclass(frozen=True)
class Page:
    """A verdict in plain sentences, then the evidence."""

    title: str
    verdict: list[str]
    warnings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)


def write_page(
    page: Page,
    path: FilePath | None,
    figure_path: Callable[[str], FilePath | None],
    figure_format: str,
) -> None:
    """Write the page if it has a path, and each figure for whose name `figure_path` has one."""
    images = {}
    with figure_style():
        for name, draw in (section.figure for section in page.sections if section.figure):
            figure, png = draw(), io.BytesIO()
            figure.savefig(png, format="png")
            images[name] = base64.b64encode(png.getvalue()).decode()
            if target := figure_path(name):
                undated = {"CreationDate": None} if figure_format == "pdf" else None
                # In memory first: after a failed write, matplotlib's PDF cleanup fails too.
                image = io.BytesIO()
                figure.savefig(image, format=figure_format, metadata=undated)
                Path(target).write_bytes(image.getvalue())
    if path:
        loader = jinja2.PackageLoader("crescout", "reports")
        templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
        template = templates.get_template("page.html")
        write_lines(path, [template.render(page=page, images=images, version=__version__)])
