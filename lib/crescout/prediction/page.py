"""The reports of a model and of its predictions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crescout.formats.annotation import Annotation
from crescout.formats.region_lines import bed_lines
from crescout.formats.regions import parse_regions
from crescout.genes.targets import NO_GENE, assign_targets
from crescout.model.calibration import Calibration
from crescout.model.model import Model
from crescout.prediction import figures, verdict
from crescout.prediction.predictions import Predictions
from crescout.prediction.search_space import SearchSpace
from crescout.prediction.support import Support
from crescout.reports.html import Page, Section
from crescout.reports.logos import MAX_LOGOS, logos_figure
from crescout.training.baselines import accuracy_sentence
from crescout.training.page import accuracy_section
from crescout.training.settings import FOLD_RATIO

_TOP_PREDICTIONS, _MAX_GENES = 25, 3


def model_page(model: Model) -> Page:
    """Return what is known of a model's accuracy and, if it has one, of its threshold."""
    calibration, tested = model.calibration, model.training.held_out
    sentences = verdict.calibration_sentences(model) if calibration else []
    sections = [accuracy_section({model.method: tested}, FOLD_RATIO)]
    sections += [_threshold(calibration)] if calibration else []
    return Page(
        "A model of your elements",
        [*sentences, accuracy_sentence(tested)],
        verdict.all_warnings(model),
        [*sections, *_model_motifs(model), _about(model)],
    )


def predictions_page(
    model: Model,
    predictions: Predictions,
    space: SearchSpace,
    annotation: Annotation | None,
    supports: Sequence[Support] = (),
) -> Page:
    """Return the predictions, between the model's verdict and its evidence."""
    calibration, threshold = predictions.calibration, predictions.threshold
    if calibration and threshold is not None:  # the figure marks the threshold of this scan
        is_on_curve = calibration.curve.row_of(threshold) >= 0
        calibration = replace(calibration, threshold=threshold) if is_on_curve else None
    of_model = model_page(replace(model, calibration=calibration))
    *evidence, about = of_model.sections
    shown = f"The {figures.MAX_CHROMOSOMES} longest chromosomes are shown. "
    places = Section(
        "Where are they?",
        shown * (len(np.unique(space.stretches.chrom)) > figures.MAX_CHROMOSOMES)
        + "A known prediction overlaps one of your positives, or a copy of one.",
        ("chromosomes", lambda: figures.chromosomes_figure(predictions, space)),
    )
    found = [places, _best_new(predictions, space, annotation)] if len(predictions) else []
    return Page(
        "Predicted elements",
        [
            *verdict.scan_sentences(model, predictions),
            *verdict.support_sentences(supports),
            of_model.verdict[-1],
        ],
        verdict.all_warnings(model),
        [*evidence, *found, about],
    )


def _threshold(calibration: Calibration) -> Section:
    text = "A higher threshold gives fewer and surer calls."
    if calibration.is_lower_bound and calibration.threshold is not None:
        text += (
            " Each broken line is the precision of the new calls if so many elements are still "
            "unknown."
        )
    text += " For a longer or a shorter list, give --top with the number of calls."
    figure = "threshold", lambda: figures.threshold_figure(calibration)
    return Section("What would another threshold give?", text, figure)


def _model_motifs(model: Model) -> list[Section]:
    logos = [(motif.name, motif.frequencies()) for motif in model.scorer.used_motifs()]
    text = "Tall letters are the bases that a site needs. Sites count on either strand."
    text += f" These are the first {MAX_LOGOS} of {len(logos)}." * (len(logos) > MAX_LOGOS)
    figure = "motifs", lambda: logos_figure(logos)
    return [Section("Which motifs does it use?", text, figure)] if logos else []


def _best_new(
    predictions: Predictions, space: SearchSpace, annotation: Annotation | None
) -> Section:
    title, new = "Which are the best new ones?", np.flatnonzero(~predictions.is_known)
    if not len(new):
        return Section(title, "There is no new prediction at this threshold.")
    best = new[np.argsort(-predictions.scores[new], kind="stable")[:_TOP_PREDICTIONS]]
    columns = {
        "Region": [predictions.names[index] for index in best],
        "Score": [f"{score:.2f}" for score in predictions.scores[best]],
    }
    text, precision = "Positions are as in BED.", predictions.precision[best]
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
        lines = bed_lines(space.genome.names, predictions.regions[best], [])
        columns["Closest genes"] = _genes("\n".join(lines), annotation)
    return Section(title, text, None, list(columns), list(zip(*columns.values(), strict=True)))


def _genes(bed: str, annotation: Annotation) -> list[str]:
    regions = parse_regions("the predictions", bed.encode())
    targets, names = assign_targets(regions, annotation), defaultdict[int, dict[str, str]](dict)
    pairs = zip(targets.region.tolist(), targets.gene.tolist(), targets.distance, strict=True)
    for region, gene, distance in pairs:
        if gene != NO_GENE:
            name = annotation.names[gene]
            names[region][name] = name + f" ({abs(distance):,} bp away)" * bool(distance)
    listed = ([*names[region].values()] for region in range(len(regions)))
    return [
        ", ".join(own[:_MAX_GENES]) + f" and {len(own) - _MAX_GENES} more" * (len(own) > _MAX_GENES)
        for own in listed
    ]


def _about(model: Model) -> Section:
    facts = {"method": model.method, "window": f"{model.window:,} bp", "step": f"{model.step} bp"}
    facts |= training_facts(model)
    text = "The model file also has a checksum of each class."
    return Section("How was it trained?", text, rows=list(facts.items()))


def training_facts(model: Model) -> dict[str, str]:
    """Return the size of each class, and the options that were not the defaults."""
    return {name: text.partition(", sha256")[0] for name, text in model.provenance.items()}
