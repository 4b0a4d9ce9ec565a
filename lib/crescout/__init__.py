"""Learn cis-regulatory elements from known examples, and find the rest in a genome.

The names below load on first use, so that importing the package is instant.
"""

import logging
from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_NAMES_OF_MODULE = {
    "api.figures": ["figures"],
    "api.pipeline": ["predict_cres"],
    "api.scoring": ["mutate_every_base", "score_examples", "score_sequences", "score_variants"],
    "api.studies": ["discover_motifs", "enrich_regions", "enrich_terms"],
    "base.errors": ["CrescoutError"],
    "base.sequences": ["Sequences"],
    "base.workers": ["Workers"],
    "examples.dataset": ["Dataset"],
    "examples.examples": ["Examples"],
    "examples.loading": ["load_examples"],
    "examples.table_rows": ["with_rows"],
    "explanation.contributions": ["explain_regions"],
    "explanation.importance": ["feature_importance"],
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
    "genes.overlaps": ["OverlapFilter"],
    "genes.targets": ["assign_targets"],
    "model.model": ["Model"],
    "model.settings": ["Settings"],
    "motifs.iupac": ["Motif"],
    "motifs.loading": ["load_motifs"],
    "motifs.matrices": ["Matrix"],
    "motifs.naming": ["KnownMotifs"],
    "prediction.calibration": ["calibrate"],
    "prediction.cores": ["find_cores"],
    "prediction.predictions": ["scan"],
    "prediction.search_space": ["SearchSpace"],
    "prediction.settings": ["Goal"],
    "prediction.sites.mapping": ["find_sites"],
    "prediction.sites.named": ["name_motifs"],
    "prediction.support": ["measure_support"],
    "regulons.operons": ["make_units"],
    "regulons.ranking": ["predict_regulons"],
    "sets.comparison": ["compare_sets"],
    "training.crossval": ["cross_validate"],
    "training.estimator": ["SequenceClassifier", "SequenceRegressor"],
    "training.metrics": ["accuracies", "trial_accuracies"],
    "training.settings": ["Scheme"],
    "training.train": ["train"],
    "training.trials": ["learning_curve", "motif_screen"],
    "training.values.crossval": ["cross_validate_values"],
    "transitions.comparison": ["compare_transitions"],
    "transitions.settings": ["Comparison"],
}
_MODULE_OF_NAME = {name: module for module, names in _NAMES_OF_MODULE.items() for name in names}
__all__ = sorted(_MODULE_OF_NAME)

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF_NAME:
        raise AttributeError(f"module 'crescout' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"crescout.{_MODULE_OF_NAME[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
