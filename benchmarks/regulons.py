"""Table 1 of Elati et al. 2013, on today's E. coli regulons: `regulons.py DATA`."""

import os
import sys
import tempfile
from pathlib import Path

import polars as pl
from timing import run_once, use_this_environment

FACTORS = "Crp", "Fnr", "IHF", "Fis", "ArcA", "H-NS", "Fur", "Lrp", "CpxR", "NarL"
SIGMA_FACTORS = "RpoH", "RpoE", "RpoN", "FliA", "RpoS"
SEEDS = 1, 2, 3


def accuracy(data: Path, seed: int) -> pl.DataFrame:
    command = [
        "predict-regulon",
        *("--genome", next(data.glob("*.fna.gz")), "--units", next(data.glob("*.gff.gz"))),
        *("--operons", data / "gene_table_with_operons.csv.gz"),
        *("--targets", data / "precise1k_TRN.csv.gz", "--regulators", *FACTORS, *SIGMA_FACTORS),
        *("--seed", seed, "--accuracy", "accuracy.tsv", "-o", "ranked.tsv"),
    ]
    print(f"seed {seed}: {run_once(command).seconds:.0f} s", flush=True)
    return pl.read_csv("accuracy.tsv", separator="\t").with_columns(seed=seed)


if __name__ == "__main__":
    use_this_environment()
    ecoli = Path(sys.argv[1]).resolve() / "ecoli"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        rows = pl.concat(accuracy(ecoli, seed) for seed in SEEDS)
    with pl.Config(tbl_cols=-1, tbl_rows=-1, tbl_width_chars=160, float_precision=3):
        rows = rows.with_columns(is_sigma=pl.col("regulator").is_in(SIGMA_FACTORS))
        for index in (["regulator", "targets"], ["is_sigma"], ["seed"]):
            print(rows.pivot("method", index=index, values="roc_auc", aggregate_function="mean"))
        print(rows.filter(seed=1, method="position").select("regulator", "^p.*$"))
