"""Is a stated precision true? `planted.py DATA [SEEDS]`. See docs/benchmarks.md.

A third of the Kahn elements are planted in chr2R, from which its own Polycomb sites are cut. The
rest train the model: some planted too, as known elements, and most from other chromosomes.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import crescout
from crescout.base.intervals import Intervals
from crescout.examples.relatives import groups_within
from crescout.training.in_context import best_overlapping_windows

LENGTH = 3000
#: Windows of background per planted element.
RATIO = 100
SPACING = 15_000
#: How many of the planted elements also train.
KNOWN = 20
LEVELS = (0.3, 0.5, 0.8)


def load(data: Path) -> tuple[crescout.Examples, np.ndarray]:
    """Return unrelated elements, and a background without any."""
    elements = crescout.load_examples(data / "pre/KahnPcG.fa.gz", None)
    groups = groups_within(elements)
    with crescout.open_genome(data / "fly/dm3_chr2R.fa.gz") as genome:
        files = data / "pre/Kahn2014.GFF", data / "pre/Enderle2011.GFF"
        sites = Intervals.concatenate(crescout.read_regions(f).mask_on(genome) for f in files)
        clear, _ = genome.whole().without(sites.extended(LENGTH, LENGTH))
        return elements[np.unique(groups, return_index=True)[1]], genome.fetch(clear, ()).codes


class Trial:
    """One planting, and the model that is trained for it."""

    def __init__(self, elements: crescout.Examples, codes: np.ndarray, seed: int) -> None:
        rng = np.random.default_rng(seed)
        codes = codes.copy()
        order = rng.permutation(len(elements))
        count = round(len(codes) / LENGTH / RATIO)
        starts = rng.permutation(len(codes) // SPACING - 1)[:count] * SPACING
        starts += rng.integers(LENGTH, 2 * LENGTH, count)
        for start, element in zip(starts, elements.sequences[order[:count]], strict=True):
            codes[start : start + len(element)] = element
        self.genome = crescout.Sequences(["planted"], np.array([len(codes)]), codes)
        self.truth = Intervals.of(0, starts, starts + LENGTH)
        self.unseen = order[: count - KNOWN]
        data = crescout.Dataset.assemble(elements[order[count - KNOWN :]], genome=self.genome)
        self.model = crescout.train(data, crescout.Settings(method="kmer-motif", seed=seed))

    def calls(self, level: float | None) -> np.ndarray:
        """Return 1, the calls, the true ones, and the stated number of those; 0 if refused."""
        space = crescout.SearchSpace.of(self.genome)
        goal = crescout.Goal(precision=level, expected_elements=len(self.truth) if level else None)
        try:
            model = crescout.calibrate(self.model, space, goal)
        except crescout.CrescoutError:
            return np.zeros(4)
        regions = crescout.scan(model, space).regions
        calibration = model.calibration
        # A model finds its own positives more readily than any others, so they are not counted.
        row = calibration.curve.row_of(calibration.threshold)
        known = calibration.curve.known_calls[row]
        new = regions[~regions.overlaps(self.truth[len(self.unseen) :])]
        calls = len(new) + known
        true = new.overlaps(self.truth).sum() + known
        return np.array([1, calls, true, calls * calibration.curve.precision[row]])

    def unseen_scores(self) -> zip:
        """Return each unseen element, whether it lay in a training negative, and its score."""
        places = self.truth[: len(self.unseen)]
        scanner = self.model.scanner()
        negatives = self.model.training.places.negatives
        scores = best_overlapping_windows(scanner, self.genome, places, Intervals.none())
        trained = places.resized(LENGTH // 6, self.genome.lengths).overlaps(negatives)
        return zip(self.unseen, trained, scores, strict=True)


def main(data: str, seeds: str = "20") -> None:
    elements, codes = load(Path(data))
    totals = defaultdict(float)
    scores = defaultdict(lambda: {True: [], False: []})  # by whether it lay in a training negative
    for seed in range(int(seeds)):
        trial = Trial(elements, codes, seed)
        for level in (*LEVELS, None):
            totals[level] += trial.calls(level)
        for element, has_trained, score in trial.unseen_scores():
            scores[element][bool(has_trained)].append(score)
    print("| Asked for | Seeds that reach it | Calls | Stated | Realised |\n|---|---|---|---|---|")
    for level, (reached, calls, true, stated) in totals.items():
        shares = f"{stated / calls:.2f} | {true / calls:.2f}" if calls else " | "
        print(
            f"| {level or 'the default, a lower bound'} | {reached:.0f} | {calls:.0f} | {shares} |"
        )
    shifts = [
        np.mean(if_trained[True]) - np.mean(if_trained[False])
        for if_trained in scores.values()
        if all(if_trained.values())
    ]
    error = np.std(shifts) / np.sqrt(len(shifts))
    print(
        f"\nIn a training negative, an element's score moves {np.mean(shifts):+.2f} ± {error:.2f}."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
