"""The report of `predict-cres`."""

from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from crescout.base.workers import Workers
from crescout.prediction.candidates import Candidate
from crescout.prediction.page import predictions_page
from crescout.prediction.pipeline import PipelineResult
from crescout.prediction.sites.figures import LOGO_MEANING, Drawing, logo_figure
from crescout.reports.html import Page, Section

_DRAWN = 4


def pipeline_page(result: PipelineResult, workers: Workers) -> Page:
    """Return the page of the predictions, with the top candidates and what to do next."""
    page = predictions_page(
        result.model,
        result.predictions,
        result.space,
        annotation=result.annotation,
        supports=result.supports,
        motifs=result.motifs,
        drawn=_candidate_sections(result, workers),
    )
    return replace(page, answers={**page.answers, "What to do next": _next_steps(result)})


def _next_steps(result: PipelineResult) -> list[str]:
    if not len(result.predictions):
        return [
            "Give more elements, or only your surest ones, and check that the genome is theirs."
        ]
    steps = []
    if result.candidates:
        steps.append(
            f"The table of candidates lists the {len(result.candidates)} best new elements. Each "
            "has a sequence to clone, and a copy with a few changed bases as its negative control. "
            "Prefer those with few repeats, and with open chromatin in your cells."
        )
    if result.annotation is not None:
        steps.append(
            "To learn what their genes do, run enrich-terms with the predictions as --regions. A "
            "plain list of their genes would favour long genes."
        )
    return steps


def _candidate_sections(result: PipelineResult, workers: Workers) -> list[Section]:
    if not (result.candidates and result.model.scorer.reads_sequence):
        return []
    panels = [
        (f"candidate-{rank}", partial(_candidate_figure, result, rank, candidate, workers))
        for rank, candidate in enumerate(result.candidates[:_DRAWN], 1)
    ]
    text = f"{LOGO_MEANING} Triangles mark the bases that the negative control changes."
    return [Section("What do the best candidates look like?", text, panels=panels)]


def _candidate_figure(
    result: PipelineResult, rank: int, candidate: Candidate, workers: Workers
) -> Figure:
    genome = result.space.genome
    title = f"{rank}. {genome.describe(candidate.core)[0]}"
    if candidate.genes:
        title += f", {'near' if candidate.distance else 'in'} {candidate.genes[0]}"
    scanner = result.model.scanner(workers)
    return logo_figure(
        Drawing.of_region(
            title, scanner, genome, candidate.core, candidate.sites, candidate.control.offsets
        )
    )
