"""The report of `predict-cres`."""

from dataclasses import replace

from crescout.prediction.page import predictions_page
from crescout.prediction.pipeline import PipelineResult
from crescout.reports.html import Page

_TERMS_ADVICE = (
    "To learn what their genes do, give enrich-terms the predictions as --regions, with the "
    "--annotation. A plain list of their genes would favour long genes."
)


def pipeline_page(result: PipelineResult) -> Page:
    """Return the page of the predictions, with advice on what to do with their genes."""
    page = predictions_page(
        result.model,
        result.predictions,
        result.space,
        annotation=result.annotation,
        supports=result.supports,
    )
    if result.annotation is None or not len(result.predictions):
        return page
    return replace(page, verdict=[*page.verdict, _TERMS_ADVICE])
