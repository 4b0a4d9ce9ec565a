"""The outputs of `options.add_report`: an HTML page, and a folder of its figures."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from crescout.cli.forms import rewording
from crescout.cli.job import Job

if TYPE_CHECKING:
    from crescout.reports.html import Page

_LEFT_OUT = ": left out "


@dataclass(frozen=True)
class StagedReport:
    """Where a report goes. It is false if the user asked for neither the page nor the figures."""

    job: Job
    html: Path | None
    figures: Path | None

    def __bool__(self) -> bool:
        return self.html is not None or self.figures is not None

    def write(self, page: Page) -> None:
        """Write a page, with every warning of the job."""
        from crescout.reports.html import write_page

        # Threads warn in any order, and a rerun must give the same bytes.
        others = sorted(set(self.job.warnings) - set(page.warnings))
        # What was left out of the input must be said, but must not push the verdict off the screen.
        counts = [text for text in page.warnings if _LEFT_OUT in text]
        serious = [text for text in page.warnings if text not in counts]
        page = replace(page, warnings=serious, notes=[*counts, *others])
        page = page.reworded(rewording(self.job.command, self.job.args))
        write_page(page, self.html, self._stage_figure, self.job.args.figure_format)

    def _stage_figure(self, name: str) -> Path | None:
        if self.figures is None:
            return None
        return self.job.outputs.stage(self.figures / f"{name}.{self.job.args.figure_format}")


def stage_report(job: Job, html_path: str | None) -> StagedReport:
    """Claim the page, if it has a path, and the folder of `--figures`, if it is given."""
    html = job.outputs.stage_optional(html_path)
    figures = None if job.args.figures is None else job.outputs.folder(job.args.figures)
    return StagedReport(job, html, figures)
