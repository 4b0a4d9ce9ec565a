"""A report as one self-contained HTML file, and its figures as files of their own."""

import base64
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import jinja2
import polars as pl
from matplotlib.figure import Figure

from crescout import __version__
from crescout.base.errors import FilePath
from crescout.formats.outputs import write_lines
from crescout.reports.style import figure_style

#: A figure's file name without its suffix, and the function that draws it.
NamedFigure = tuple[str, Callable[[], Figure]]


@dataclass(frozen=True)
class Picture:
    """A small figure that is only in the page, as in a cell of a table."""

    description: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Section:
    """A heading, what it means, and figures or a table or both."""

    title: str
    text: str
    figure: NamedFigure | None = None
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str | Picture]] = ()
    #: Figures of half the width, which stand side by side where there is room.
    panels: Sequence[NamedFigure] = ()
    #: Its figure in parts that fit a phone. The page shows these; the whole is only a file.
    figure_parts: Sequence[Picture] = ()
    #: Whether the first column names options. No other cell is reworded: it may be a user's text.
    lists_options: bool = False

    def reworded(self, reword: Callable[[str], str]) -> Section:
        """Return the section with every text that may name an option passed through `reword`."""
        rows = self.rows
        if self.lists_options:
            rows = [(reword(str(name)), *values) for name, *values in rows]
        return replace(self, text=reword(self.text), rows=rows)


def table_section(
    title: str,
    text: str,
    table: pl.DataFrame,
    figure: NamedFigure | None = None,
) -> Section:
    """Return a section that shows a table, without its empty columns."""
    table = table.select(column.name for column in table if column.null_count() < len(column))
    return Section(
        title=title,
        text=text,
        figure=figure,
        header=[name.replace("_", " ") for name in table.columns],
        rows=[[_cell(value) for value in row] for row in table.rows()],
    )


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.3g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Page:
    """A verdict in plain sentences, then the evidence."""

    title: str
    verdict: list[str]
    warnings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    #: Lesser warnings, such as rows that were left out. They follow the verdict.
    notes: list[str] = field(default_factory=list)
    #: More of the verdict: sentences under headings.
    answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Written as files for a paper, but shown otherwise in the page.
    more_figures: Sequence[NamedFigure] = ()

    @property
    def sentences(self) -> list[str]:
        """The whole verdict, as a command prints it."""
        return [*self.verdict, *(text for answer in self.answers.values() for text in answer)]

    def reworded(self, reword: Callable[[str], str]) -> Page:
        """Return the page with every text that may name an option passed through `reword`."""

        def each(texts: Sequence[str]) -> list[str]:
            return [reword(text) for text in texts]

        return replace(
            self,
            verdict=each(self.verdict),
            warnings=each(self.warnings),
            notes=each(self.notes),
            answers={heading: each(texts) for heading, texts in self.answers.items()},
            sections=[section.reworded(reword) for section in self.sections],
        )


def write_page(
    page: Page,
    path: FilePath | None,
    figure_path: Callable[[str], FilePath | None],
    figure_format: str,
) -> None:
    """Write the page if it has a path, and each figure for whose name `figure_path` has one."""

    def drawn(named: NamedFigure, *, is_shown: bool) -> str:
        """Draw a figure if anything needs it, write its file, and return it for the page."""
        name, draw = named
        target = figure_path(name)
        if not (target or is_shown):
            return ""
        figure = draw()
        png = _saved(figure, "png") if is_shown or figure_format == "png" else b""
        if target:
            Path(target).write_bytes(
                png if figure_format == "png" else _saved(figure, figure_format)
            )
        return _as_address(png)

    with figure_style():
        images = {
            named[0]: drawn(named, is_shown=path is not None and not section.figure_parts)
            for section in page.sections
            for named in filter(None, (section.figure, *section.panels))
        }
        for named in page.more_figures:
            drawn(named, is_shown=False)
        if path:
            loader = jinja2.PackageLoader("crescout", "reports")
            templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
            text = templates.get_template("page.html").render(
                page=page,
                images=images,
                address_of=lambda picture: _as_address(_saved(picture.draw(), "png")),
                version=__version__,
            )
            write_lines(path, [text])


def draw_figures(page: Page) -> dict[str, Figure]:
    """Return all of a page's figures by name."""
    shown = [named for section in page.sections for named in (section.figure, *section.panels)]
    with figure_style():
        return {name: draw() for name, draw in filter(None, (*shown, *page.more_figures))}


def _saved(figure: Figure, figure_format: str) -> bytes:
    """Save in memory: after a failed write to a file, matplotlib's PDF cleanup fails too."""
    image = io.BytesIO()
    undated = {"CreationDate": None} if figure_format == "pdf" else None
    figure.savefig(image, format=figure_format, metadata=undated)
    return image.getvalue()


def _as_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
