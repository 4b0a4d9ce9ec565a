"""Learn cis-regulatory elements from known examples, and find the rest in a genome.

The names below load on first use, so that importing the package is instant.
"""

import logging
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_NAMES_OF_MODULE = {
    "prediction.calibration": ["calibrate"],
    "explanation.contributions": ["explain_regions"],
    "prediction.cores": ["find_cores"],
    "training.crossval": ["cross_validate"],
    "examples.dataset": ["Dataset"],
    "genes.enrichment": ["enrich_regions", "enrich_terms"],
    "training.estimator": ["SequenceClassifier"],
    "examples.examples": ["Examples", "load_examples"],
    "explanation.importance": ["feature_importance"],
    "training.metrics": ["accuracies", "trial_accuracies"],
    "explanation.motif_search": ["discover_motifs"],
    "regulons.operons": ["make_units"],
    "genes.overlaps": ["OverlapFilter"],
    "prediction.predictions": ["scan"],
    "regulons.ranking": ["predict_regulons"],
    "prediction.settings": ["Comparison", "Goal", "Scheme"],
    "model.scoring": ["score_sequences"],
    "prediction.search_space": ["SearchSpace"],
    "examples.table_rows": ["score_examples", "with_rows"],
    "prediction.support": ["measure_support"],
    "genes.targets": ["assign_targets"],
    "training.train": ["train"],
    "transitions.comparison": ["compare_transitions"],
    "training.trials": ["learning_curve", "motif_screen"],
    "prediction.variants": ["mutate_every_base", "score_variants"],
    "base.errors": ["CrescoutError"],
    "base.sequences": ["Sequences"],
    "base.workers": ["Workers"],
    "features.trap": ["trap_affinities"],
    "formats.annotation": ["read_annotation"],
    "formats.associations": ["read_associations"],
    "formats.feature_table": ["read_feature_table"],
    "formats.genome": ["open_genome"],
    "formats.group_table": ["read_groups"],
    "formats.ontology": ["read_ontology"],
    "formats.regions": ["read_regions"],
    "formats.regulons": ["read_operons", "read_targets"],
    "formats.tracks": ["add_tracks"],
    "formats.variants": ["read_variants"],
    "model.model": ["Model"],
    "model.settings": ["Settings"],
    "motifs.iupac": ["Motif"],
    "motifs.loading": ["load_motifs"],
    "motifs.matrices": ["Matrix"],
}
_MODULE_OF_NAME = {name: module for module, names in _NAMES_OF_MODULE.items() for name in names}
__all__ = sorted(_MODULE_OF_NAME)

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF_NAME:
        raise AttributeError(f"module 'crescout' has no attribute {name!r}")
    return getattr(import_module(f"crescout.{_MODULE_OF_NAME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
