"""Learn cis-regulatory elements from known examples, and find the rest in a genome.

The names below load on first use, so that importing the package is instant.
"""

import logging
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_NAMES_OF_MODULE = {
    "analyses.calibration": ["calibrate"],
    "analyses.contributions": ["explain_regions"],
    "analyses.cores": ["find_cores"],
    "analyses.crossval": ["cross_validate"],
    "analyses.dataset": ["Dataset"],
    "analyses.enrichment": ["enrich_regions", "enrich_terms"],
    "analyses.estimator": ["SequenceClassifier"],
    "analyses.examples": ["Examples", "load_examples"],
    "analyses.importance": ["feature_importance"],
    "analyses.metrics": ["accuracies", "trial_accuracies"],
    "analyses.motif_search": ["discover_motifs"],
    "analyses.operons": ["make_units"],
    "analyses.overlaps": ["OverlapFilter"],
    "analyses.predictions": ["scan"],
    "analyses.regulon": ["predict_regulons"],
    "analyses.requests": ["Comparison", "Goal", "Scheme"],
    "analyses.scoring": ["score_sequences"],
    "analyses.search_space": ["SearchSpace"],
    "analyses.signal_examples": ["score_examples", "with_rows"],
    "analyses.support": ["measure_support"],
    "analyses.targets": ["assign_targets"],
    "analyses.training": ["train"],
    "analyses.transition_study": ["compare_transitions"],
    "analyses.trials": ["learning_curve", "motif_screen"],
    "analyses.variants": ["mutate_every_base", "score_variants"],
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
    "models.model": ["Model"],
    "models.settings": ["Settings"],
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
