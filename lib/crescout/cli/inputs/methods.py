"""The methods to train, from the options of `training_options`."""

from argparse import Namespace
from typing import Any

from crescout.base.errors import UsageError
from crescout.cli.job import Job
from crescout.cli.options import split_values
from crescout.methods.custom.settings import Custom
from crescout.model.registry import DEFAULT_METHOD, settings_class
from crescout.model.settings import Settings, all_options, refuse_idle, require_used
from crescout.motifs.loading import load_motifs


def method_from_args(job: Job, *, calibrates_on_markov: bool = False) -> Settings:
    """Return the settings of a command that trains one method."""
    values = _option_values(job.args)
    names = _method_names(job.args)
    if len(names) > 1:
        raise UsageError("--features make a method of their own; leave out --method")
    (settings,) = _settings_of(names, values)
    _refuse_unused(job, [settings], calibrates_on_markov=calibrates_on_markov)
    return settings


def methods_from_args(job: Job) -> list[Settings]:
    """Return the settings of each method, and of each of its learners, that is to be compared."""
    methods = _settings_of(_method_names(job.args), _option_values(job.args))
    _refuse_unused(job, methods, calibrates_on_markov=False)
    return methods


def _method_names(args: Namespace) -> list[str]:
    names = list(args.method or [])
    if args.features:
        names.append(Custom.method)
    return list(dict.fromkeys(names)) or [DEFAULT_METHOD]


def _option_values(args: Namespace) -> dict[str, Any]:
    """Return by name the methods' options that have a value, with the motifs loaded."""
    values = {name: vars(args)[name] for name in all_options()}
    motif_names = split_values(args.motif_names)
    values["motifs"] = load_motifs(*args.motifs, names=motif_names, seed=args.seed)
    values["motif_threshold"] = dict(args.motif_threshold)
    values["features"] = split_values(args.features)
    return {name: value for name, value in values.items() if value not in (None, [])}


def _settings_of(methods: list[str], given: dict[str, Any]) -> list[Settings]:
    """Give each method the options that it declares, and refuse those that none of them uses."""
    values = {name: value for name, value in given.items() if name != "learner"}
    learners = dict.fromkeys(given.get("learner", [Custom.learner.default]))
    chosen = []
    for method in methods:
        declared = settings_class(method).options()
        settings = Settings(method, **{name: values[name] for name in values.keys() & declared})
        if "learner" in declared:
            chosen += [settings.replace(learner=learner) for learner in learners]
        else:
            chosen.append(settings)
    of_chosen = {name for settings in chosen for name in settings.options()}
    if "learner" in given and "learner" not in of_chosen:
        raise UsageError("--learner needs --features, or a method that is a set of them")
    for name, option in all_options().items():
        if name in values.keys() - of_chosen and not option.is_default(values[name]):
            refuse_idle(option, chosen[0])
    require_used(chosen)
    return chosen


def _refuse_unused(job: Job, methods: list[Settings], *, calibrates_on_markov: bool) -> None:
    """Refuse the options that qualify an input or a method which is not there."""
    args = job.args
    if not args.motifs:
        job.refuse_unused("--motifs", "--motif-names")
    if not args.track:
        job.refuse_unused("--track", "--uncovered")
    if not any(settings.is_stranded for settings in methods):
        job.refuse_unused("--stranded, or a method that reads one strand", "--strand-from")
    trains_on_markov = any(
        kind.startswith("markov")
        for settings in methods
        for kind in settings.negative_kinds(bool(args.negatives))
    )
    if not (trains_on_markov or calibrates_on_markov):
        job.refuse_unused("--background markov", "--markov-order")
