"""Nuclear against cytoplasmic lncRNAs, and our BART beside stochtree's: `lncrna.py DATA`."""

import os
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score
from stochtree import BARTModel, OutcomeModel
from timing import run_once, use_this_environment

from crescout import Sequences, Settings, Workers
from crescout.features.feature_set import FeatureSet
from crescout.learners.bart_fit import BURN_IN, fit_bart
from crescout.methods.transition_bart.fit import selected_transitions

FOLDS = 10
TREES = 500
DRAWS = 1000


def transcripts(data: Path) -> pl.DataFrame:
    """A gene's name sets the fold, so its transcripts share one."""
    parts = (
        pl.read_csv(data / f"lncrna/RNAlight_{name}.tsv.gz", separator="\t").with_columns(
            place=pl.lit(name)
        )
        for name in ("nuc", "cyto")
    )
    table = pl.concat(parts)
    return table.with_columns(
        fold=pl.Series([zlib.crc32(n.encode()) % FOLDS for n in table["name"]])
    )


def held_out_aucs(table: pl.DataFrame) -> None:
    for (place,), of_place in table.group_by("place"):
        Path(f"{place}.fa").write_text("".join(f">{row[0]}\n{row[2]}\n" for row in of_place.rows()))
    table.select(name="ensembl_transcript_id", fold="fold").write_csv("folds.csv")
    inputs = "--positives", "nuc.fa", "--negatives", "cyto.fa", "--fold-table", "folds.csv"
    seconds = run_once(["compare-transitions", *inputs, "-o", "out"]).seconds
    print(Path("out/accuracy.tsv").read_text(), f"compare-transitions took {seconds:.0f} s")
    method = "--method", "kmer-motif", "--stranded"
    run_once(["evaluate-crossval", *inputs, *method, "--scores", "scores.tsv"])
    scores = pl.read_csv("scores.tsv", separator="\t")
    print(f"kmer-motif on one strand: {roc_auc_score(scores['is_positive'], scores['score']):.3f}")
    run_once(["train-model", *inputs[:4], "--method", "transition-bart", "-o", "model.zip"])
    print(f"model: {os.path.getsize('model.zip') / 1e6:.1f} MB", flush=True)


def beside_stochtree(table: pl.DataFrame) -> None:
    """Both fit the same selected transitions of half the folds, and keep every draw."""
    sequences = Sequences.from_strings(table["cdna"])
    columns = FeatureSet(["transitions:5"], []).of_sequences(sequences, Workers(), is_whole=True)
    labels = (table["place"] == "nuc").to_numpy()
    trains = (table["fold"] < FOLDS / 2).to_numpy()
    classes = columns[:, trains & labels], columns[:, trains & ~labels]
    chosen = selected_transitions(*classes, Settings("transition-bart"))
    known, new = (np.ascontiguousarray(columns[chosen][:, side].T) for side in (trains, ~trains))

    def by_crescout() -> np.ndarray:
        positives, negatives = (of_class[chosen] for of_class in classes)
        rng = np.random.default_rng(0)
        bart = fit_bart(positives, negatives, n_trees=TREES, n_sweeps=DRAWS, rng=rng, n_kept=DRAWS)
        return bart.decide(new.T)

    def by_stochtree() -> np.ndarray:
        model = BARTModel()
        general = {"outcome_model": OutcomeModel(outcome="binary", link="probit"), "random_seed": 0}
        model.sample(
            known,
            labels[trains].astype(float),
            num_gfr=0,
            num_burnin=BURN_IN,
            num_mcmc=DRAWS,
            general_params=general | {"sample_sigma2_global": False},
            mean_forest_params={
                "num_trees": TREES,
                "sample_sigma2_leaf": False,
                "sigma2_leaf_init": 2.25 / TREES,
            },
        )
        return model.predict(new, type="mean", terms="y_hat", scale="probability")

    for name, function in (("crescout", by_crescout), ("stochtree", by_stochtree)):
        start = time.perf_counter()
        roc_auc = roc_auc_score(labels[~trains], function())
        print(f"{name}: ROC AUC {roc_auc:.3f} in {time.perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    use_this_environment()
    everything = transcripts(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        held_out_aucs(everything)
        beside_stochtree(everything)
