"""The methods, by name. Importing this loads none of them."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError, quoted

if TYPE_CHECKING:
    from crescout.model.settings import Settings

#: Each method's folder in `methods/`, and the class in that folder's `settings.py`.
METHODS = {
    "kmer-motif-net": ("kmer_motif_net", "KmerMotifNet"),
    "kmer-motif": ("kmer_motif", "KmerMotif"),
    "svm-mocca": ("mocca", "SvmMocca"),
    "rf-mocca": ("mocca", "RfMocca"),
    "predictor": ("predictor", "Predictor"),
    "dummy-predictor": ("predictor", "DummyPredictor"),
    "epipredictor": ("epipredictor", "EpiPredictor"),
    "enhancer-epi": ("custom", "EnhancerEpi"),
    "enhancer-mot": ("custom", "EnhancerMot"),
    "enhancer-all": ("custom", "EnhancerAll"),
    "transition-bart": ("transition_bart", "TransitionBart"),
    "custom": ("custom", "Custom"),
}
DEFAULT_METHOD = "kmer-motif-net"


def method_module(method: str, module: str) -> ModuleType:
    """Load the `settings`, `fit` or `scorer` of a method. A scan need not wait for the `fit`."""
    if method not in METHODS:
        raise UsageError(f"there is no method {quoted(method)}; choose from {', '.join(METHODS)}")
    folder, _ = METHODS[method]
    return import_module(f"crescout.methods.{folder}.{module}")


def settings_class(method: str) -> type[Settings]:
    """Return the class that declares a method's options and what it can do."""
    module = method_module(method, "settings")
    _, class_name = METHODS[method]
    return getattr(module, class_name)
