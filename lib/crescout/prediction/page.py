"""The reports of a model and of its predictions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crescout.formats.annotation import Annotation
from crescout.formats.regions import Regions
from crescout.genes.targets import NO_GENE, assign_targets
from crescout.model.calibration import Calibration
from crescout.model.model import Model
from crescout.model.training_record import ValueTraining
from crescout.prediction import figures, verdict
from crescout.prediction.predictions import Predictions
from crescout.prediction.search_space import SearchSpace
from crescout.prediction.sites.named import NamedMotif, name_motifs
from crescout.prediction.sites.sections import motif_figures, motif_sections
from crescout.prediction.sites.verdict import factor_sentences
from crescout.prediction.support import Support
from crescout.reports.html import Page, Section
from crescout.training.accuracy_section import accuracy_section
from crescout.training.model_verdict import model_sentences
from crescout.training.parts import parts_sections
from crescout.training.settings import FOLD_RATIO
from crescout.training.values.page import values_section

#: The rows of the table of the best new predictions, and the genes that each row names.
_TOP_PREDICTIONS = 25
_MAX_GENES = 3


FACTORS = "Which factors"
TRUST = "How far to trust it"


def model_page(model: Model, motifs: Sequence[NamedMotif] | None = None) -> Page:
    """Return a model's accuracy, its motifs and, if it has one, its threshold."""
    motifs = name_motifs(model) if motifs is None else motifs
    sentences = verdict.calibration_sentences(model) if model.calibration else []
    return Page(
        title="A model of your elements",
        verdict=[*sentences, *model_sentences(model)],
        answers={FACTORS: factor_sentences(model, motifs)},
        sections=[
            *motif_sections(model, motifs),
            *evidence_sections(model, model.calibration),
            _about(model),
        ],
        more_figures=motif_figures(motifs),
        warnings=verdict.all_warnings(model),
    )


def predictions_page(
    model: Model,
    predictions: Predictions,
    space: SearchSpace,
    annotation: Annotation | None,
    supports: Sequence[Support] = (),
    *,
    motifs: Sequence[NamedMotif] | None = None,
    drawn: Sequence[Section] = (),
) -> Page:
    """Return what was found, then the evidence for it, and last how it was made.

    The sections that are `drawn` come before the table of the best new predictions.
    """
    motifs = name_motifs(model) if motifs is None else motifs
    calibration = predictions.calibration
    threshold = predictions.threshold
    if calibration and threshold is not None:  # the figure marks the threshold of this scan
        is_on_curve = calibration.curve.row_of(threshold) >= 0
        calibration = replace(calibration, threshold=threshold) if is_on_curve else None
    sections = motif_sections(model, motifs)
    if len(predictions):
        sections += [*drawn, _best_new(predictions, space, annotation), _places(predictions, space)]
    said = verdict.scan_verdict(model, predictions)
    return Page(
        title="Predicted elements",
        verdict=said.found,
        answers={
            FACTORS: factor_sentences(model, motifs),
            TRUST: [*model_sentences(model), *said.trust, *verdict.support_sentences(supports)],
        },
        sections=[*sections, *evidence_sections(model, calibration), _about(model, said.threshold)],
        more_figures=motif_figures(motifs),
        warnings=verdict.all_warnings(model),
    )


def evidence_sections(model: Model, calibration: Calibration | None) -> list[Section]:
    """Return the sections on a model's accuracy, on a threshold, and on its parts."""
    if isinstance(training := model.training, ValueTraining):
        sections = [values_section({model.method: training.held_out}, training.scale)]
    else:
        sections = [accuracy_section({model.method: model.class_training().held_out}, FOLD_RATIO)]
    if calibration:
        sections.append(_threshold(calibration))
    return sections + parts_sections(model)


def _places(predictions: Predictions, space: SearchSpace) -> Section:
    text = "A known prediction overlaps one of your positives, or a copy of one."
    if len(np.unique(space.stretches.chrom)) > figures.MAX_CHROMOSOMES:
        text = f"The {figures.MAX_CHROMOSOMES} longest chromosomes are shown. {text}"
    figure = "chromosomes", lambda: figures.chromosomes_figure(predictions, space)
    return Section("Where are they?", text, figure)


def _threshold(calibration: Calibration) -> Section:
    text = "A higher threshold gives fewer and surer calls."
    if calibration.is_lower_bound and calibration.threshold is not None:
        text += (
            " Each broken line is the precision of the new calls if so many elements are still "
            "unknown."
        )
    text += " For a longer or a shorter list, say how many calls you want with --top."
    figure = "threshold", lambda: figures.threshold_figure(calibration)
    return Section("What would another threshold give?", text, figure)


def _best_new(
    predictions: Predictions, space: SearchSpace, annotation: Annotation | None
) -> Section:
    title = "Which are the best new ones?"
    new = np.flatnonzero(~predictions.is_known)
    if not len(new):
        return Section(title, "There is no new prediction at this threshold.")
    best = new[np.argsort(-predictions.scores[new], kind="stable")[:_TOP_PREDICTIONS]]
    columns = {
        "Region": [predictions.names[index] for index in best],
        "Score": [f"{score:.2f}" for score in predictions.scores[best]],
    }
    text = "Positions are as in BED."
    precision = predictions.precision[best]
    if predictions.calibration and not np.isnan(precision).all():
        heading = "Precision"
        if predictions.calibration.background == "markov":
            heading = "Precision against Markov sequence"
        else:
            text += " A precision is the share of new calls this good that should be true."
        columns[heading] = ["" if np.isnan(share) else f"{share:.0%}" for share in precision]
    heading = "In repeats" if predictions.counts_lower_case else "In simple repeats"
    columns[heading] = [f"{share:.0%}" for share in predictions.repeat_share[best]]
    if annotation:
        regions = Regions.of("the predictions", space.genome.names, predictions.regions[best])
        columns["Closest genes"] = _closest_genes(regions, annotation)
    return Section(
        title, text, header=list(columns), rows=list(zip(*columns.values(), strict=True))
    )


def _closest_genes(regions: Regions, annotation: Annotation) -> list[str]:
    """Return for each region a text that names its first few genes, with their distances."""
    targets = assign_targets(regions, annotation)
    labels_by_region: list[dict[str, str]] = [{} for _ in range(len(regions))]
    pairs = zip(targets.region.tolist(), targets.gene.tolist(), targets.distance, strict=True)
    for region, gene, distance in pairs:
        if gene != NO_GENE:
            name = annotation.names[gene]
            label = f"{name} ({abs(distance):,} bp away)" if distance else name
            labels_by_region[region][name] = label
    return [_first_few(list(labels.values())) for labels in labels_by_region]


def _first_few(genes: list[str]) -> str:
    text = ", ".join(genes[:_MAX_GENES])
    if len(genes) > _MAX_GENES:
        text += f" and {len(genes) - _MAX_GENES} more"
    return text


def _about(model: Model, of_threshold: Sequence[str] = ()) -> Section:
    facts = {"method": model.method, "window": f"{model.window:,} bp", "step": f"{model.step} bp"}
    facts |= model.training_facts()
    text = " ".join([*of_threshold, "The model file also has a checksum of each class."])
    return Section("How was it made?", text, rows=list(facts.items()), lists_options=True)
