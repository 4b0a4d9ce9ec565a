"""Are the stated precision and recall those of withheld peaks?

`withheld.py DATA [SEEDS [ONE_IN]]`, where one in two, or one in ten, of the peaks are known.
"""

import sys
from pathlib import Path

import numpy as np
from default_calls import HUMAN_SETS

import crescout
from crescout.base.sequences import SequenceSource

BEST = 100
SHARES = {2: "half", 10: "a tenth"}


def stated_and_real(
    peaks: crescout.Examples, genome: SequenceSource, one_in: int, seed: int
) -> list[tuple[float, float]]:
    """Return the new calls' precision, the recall, and the precision of the best new calls."""
    elements = peaks.places.merged()  # peaks that overlap are one element
    is_chosen = np.random.default_rng(seed).permutation(len(elements)) < len(elements) // one_in
    is_known = peaks.places.overlaps(elements[is_chosen])
    withheld = elements[~is_chosen]
    data = crescout.Dataset.assemble(peaks[is_known], genome=genome)
    model = crescout.train(data, crescout.Settings(seed=seed))
    space = crescout.SearchSpace.of(genome)
    model = crescout.calibrate(model, space, crescout.Goal(expected_elements=len(elements)))
    calls = crescout.scan(model, space)
    curve = model.calibration.curve
    new = calls[~calls.is_known]
    order = np.argsort(-new.scores)
    is_true, precision = new.regions.overlaps(withheld)[order], new.precision[order]
    return [
        (precision[-1], is_true.mean()),
        (curve.recall[curve.row_of(calls.threshold)], withheld.overlaps(calls.regions).mean()),
        (precision[:BEST][-1], is_true[:BEST].mean()),
    ]


def main(folder: str, n_seeds: str = "3", *chosen: str) -> None:
    print(f"| Set | Known | Precision of new calls | Recall | Precision of the best {BEST} |")
    print("|---|---|---|---|---|")
    with crescout.open_genome(Path(folder, "human/hg19_chr20.fa.gz")) as genome:
        for name in HUMAN_SETS:
            peaks = crescout.load_examples(Path(folder, f"human/chip/{name}.narrowPeak.gz"), genome)
            for one_in in map(int, chosen) if chosen else SHARES:
                runs = [
                    stated_and_real(peaks, genome, one_in, 101 + s) for s in range(int(n_seeds))
                ]
                stated, real = np.array(runs).T
                columns = zip(
                    stated.mean(axis=1),
                    real.mean(axis=1),
                    np.abs(stated - real).max(axis=1),
                    strict=True,
                )
                cells = " | ".join("{:.2f}, {:.2f} ({:.2f})".format(*column) for column in columns)
                print(f"| {name.partition('.')[2]} | {SHARES[one_in]} | {cells} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
