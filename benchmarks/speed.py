"""Times crescout beside its peers, and prints a Markdown table. See docs/benchmarks.md."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import tasks
from mocca_peer import NEGATIVES, RF_MOCCA, SVM_MOCCA, on_parity_classes
from timing import Timing, run_once, timed, use_this_environment

#: What, the peer's figure, crescout's figure, and their ratio.
Row = tuple[str, str, str, str]


def megabases(path: str) -> float:
    with open(path) as lines:
        return sum(len(line) - 1 for line in lines if not line.startswith(">")) / 1e6


def compared(work: str, peer: str, peer_seconds: float, ours: Timing) -> Row:
    figure = f"{ours.seconds:.2f} s, {ours.peak_megabytes:.0f} MB"
    return work, f"{peer}: {peer_seconds:,.1f} s", figure, f"{peer_seconds / ours.seconds:,.1f}x"


class Suite:
    """Each `time_` method yields rows. It runs in the folder that `inputs.py` filled."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        motifs = args.data / "motifs/motifs2019.xml"
        self.mocca = [args.mocca, "-motif:XML", motifs]
        self.motifs = ["--motifs", motifs]
        self.examples = ["--positives", "pre.fa", *self.motifs]
        self.svm = [*self.examples, "--method", "svm-mocca"]

    def mocca_svm(self, *options: object) -> list[object]:
        return [*on_parity_classes(self.mocca, SVM_MOCCA), *options]

    @cached_property
    def svm_training(self) -> Timing:
        return timed(["train-model", *self.svm, "--negatives", *NEGATIVES, "-o", "svm.zip"])

    def mocca_scan(self, trained: list[object], threshold: float, genome: str) -> float:
        """Return MOCCA's seconds for the large genome, from its throughput without training."""
        command = [*trained, "-validate:no", "-threshold", threshold, "-predict:GFF", "peer.gff"]
        whole, overhead = (timed([*command, "-genome:FASTA", f], 1) for f in (genome, "tiny.fa"))
        return (whole.seconds - overhead.seconds) * megabases("large.fa") / megabases(genome)

    @cached_property
    def mocca_svm_scan(self) -> float:
        return self.mocca_scan(self.mocca_svm(), 20, "slice.fa")

    def scan(self, model: str, threshold: float, runs: int = 5) -> Timing:
        options = ["--genome", "large.fa", "--step", 10, "--threshold", threshold, "-o", "out.bed"]
        return timed(["scan-genome", "--model", model, *options], runs)

    def time_svm_scan(self) -> Iterator[Row]:
        assert self.svm_training
        work = "svm-mocca scan, large, step 10"
        yield compared(work, "MOCCA at step 1000", self.mocca_svm_scan, self.scan("svm.zip", 20))

    def time_forest(self) -> Iterator[Row]:
        """One run each of MOCCA, which is too slow for a warm-up to matter."""
        options = ["--method", "rf-mocca", "--negatives", *NEGATIVES, "-o", "rf.zip"]
        ours = timed(["train-model", *self.examples, *options], 3)
        peer = [*on_parity_classes(self.mocca, RF_MOCCA), "-validate:no"]
        training = run_once(peer).seconds
        yield compared("rf-mocca training, with held-out scores", "MOCCA", training, ours)
        peer += ["-threshold", 20, "-predict:GFF", "peer.gff", "-genome:FASTA", "short.fa"]
        peer_seconds = (
            (run_once(peer).seconds - training) * megabases("large.fa") / megabases("short.fa")
        )
        work = "rf-mocca scan, large, step 10"
        yield compared(work, "MOCCA at step 1000", peer_seconds, self.scan("rf.zip", 20, runs=1))

    def time_predictor_scan(self) -> Iterator[Row]:
        options = ["--method", "predictor", "--negatives", "dummy_pre.fa", "-o", "predictor.zip"]
        run_once(["train-model", *self.examples, *options])
        peer = [*self.mocca, "-wSize", 500, "-wStep", 10, "-C:CPREdictor"]
        peer += ["-train:FASTA", "pre.fa", "+", "full", "-train:FASTA", "dummy_pre.fa", "-", "full"]
        peer_seconds = self.mocca_scan(peer, 200, "large.fa")
        ours = self.scan("predictor.zip", 200)
        yield compared("predictor scan, large, step 10", "MOCCA", peer_seconds, ours)

    def time_training(self) -> Iterator[Row]:
        peer_seconds = timed(self.mocca_svm("-validate:no"), 3).seconds
        yield compared(
            "svm-mocca training, with held-out scores", "MOCCA", peer_seconds, self.svm_training
        )

    def time_protocol(self) -> Iterator[Row]:
        """Fifty times: train on 110 of four classes, and test 50 against 5,000 of each other."""
        positives = self.args.data / "pre/KahnPcG.fa.gz"
        # The data hold few coding fragments, so a chain fitted to them makes that class.
        for name, source in (
            ("genome", ["--genome", "chromosome.fa", "--length", 3000]),
            ("elements", ["--positives", positives]),
            ("codons", ["--positives", "coding.fa", "--markov-order", 5]),
        ):
            options = ["--kind", "markov", "--count", 5110, "-o", f"{name}.fa"]
            run_once(["generate-negatives", *source, *options])
        tests = ["-validate:FASTA", "pre.fa", "+"]
        for name in ("genome", "elements", "codons"):
            tests += ["-validate:FASTA", f"{name}.fa", "-"]
        peer_seconds = 50 * run_once(self.mocca_svm(*tests)).seconds
        command = ["evaluate-crossval", "--method", "svm-mocca", *self.motifs]
        command += ["--positives", positives, "--scheme", "holdout"]
        command += ["--negatives", "genome.fa", "codons.fa", "--background", "markov"]
        run_once([*command, "--repeats", 1])
        yield compared(
            "the 50-repeat protocol", "MOCCA, 50 x one repeat", peer_seconds, run_once(command)
        )

    @cached_property
    def kmer_motif_training(self) -> Timing:
        task = self.args.data / "tasks/pre"
        examples = "--positives", task / "train.pos.fa.gz", "--negatives", task / "train.neg.fa.gz"
        return timed(["train-model", *examples, "--method", "kmer-motif", "-o", "kmer.zip"], 3)

    def time_kmer_motif_training(self) -> Iterator[Row]:
        """LS-GKM's time grows faster than its input, so doubling that for a half flatters it."""
        command = [self.args.gkmtrain, "-w", 10, "-m", 4000, "lsgkm.pos.fa", "lsgkm.neg.fa", "gkm"]
        work = "kmer-motif training, with held-out scores"
        peer_seconds = 2 * run_once(command).seconds
        yield compared(work, "LS-GKM, 2 x half the data", peer_seconds, self.kmer_motif_training)

    def time_kmer_motif_scan(self) -> Iterator[Row]:
        assert self.kmer_motif_training
        peer = "MOCCA's svm-mocca at step 1000"
        peer_seconds = self.mocca_svm_scan
        yield compared(
            "kmer-motif scan, large, step 10", peer, peer_seconds, self.scan("kmer.zip", 6)
        )
        command = ["predict-cres", "--positives", self.args.data / "pre/KahnPcG.fa.gz"]
        ours = timed([*command, "--method", "kmer-motif", "--genome", "large.fa", "-o", "out"], 3)
        work = "predict-cres with kmer-motif, 201 positives, large"
        yield compared(work, "that scan alone", peer_seconds, ours)

    def time_default(self) -> Iterator[Row]:
        """The default model beside its linear part. The last one trained scans chrX."""

        def beside_kmer_motif(work: str, command: str, *options: object) -> Row:
            linear, default = (
                timed([command, *(str(option).format(method) for option in options)], 1)
                for method in ("kmer-motif", "kmer-motif-net")
            )
            ratio = f"{default.seconds / linear.seconds:.1f}x its time"
            return *compared(work, "kmer-motif", linear.seconds, default)[:3], ratio

        for n_known in (400, 2000):
            task = next(tasks.human(self.args.data, n_known))
            work = f"default training on {n_known:,} CTCF peaks, with held-out scores"
            options = *task.examples, "--method", "{}", "-o", "{}.zip"
            yield beside_kmer_motif(work, "train-model", *options)
        chr_x = self.args.data / "human/hg19_chrX_70Mb.fa.gz"
        options = "--model", "{}.zip", "--genome", chr_x, "--threshold", 6, "-o", "out.bed"
        yield beside_kmer_motif("default scan of chrX, 70 Mb", "scan-genome", *options)

    def time_gue(self) -> Iterator[Row]:
        task = next(tasks.gue(self.args.data))
        ours = run_once(["train-model", *task.examples, "-o", "gue.zip"])
        peer = [self.args.gkmsvm, "train", "-p", "train.pos.fa", "-n", "train.neg.fa", "-o", "gkm"]
        work = f"default training on {task.name}, with held-out scores"
        yield compared(work, "gkmsvm-lite, one fit", run_once(peer).seconds, ours)

    def time_intervals(self) -> Iterator[Row]:
        peer_seconds = timed(
            ["bedtools", "intersect", "-u", "-a", "regions.bed", "-b", "genes.bed"], 3
        ).seconds
        ours = timed(["overlap-filter", "--regions", "regions.bed", "--require", "genes.bed"])
        yield compared("overlap-filter, 1M by 1M", "bedtools intersect", peer_seconds, ours)
        sorts = [f"bedtools sort -i {name}.bed > {name}.sorted" for name in ("regions", "genes")]
        closest = "bedtools closest -D b -a regions.sorted -b genes.sorted"
        peer_seconds = timed(["sh", "-c", " && ".join([*sorts, closest])], 3).seconds
        ours = timed(["annotate-targets", "--regions", "regions.bed", "--annotation", "genes.bed"])
        yield compared("annotate-targets, 1M by 1M", "bedtools sort, closest", peer_seconds, ours)

    def time_start(self) -> Iterator[Row]:
        inputs = "--positives", "pre.fa", "--genome", "chromosome.fa"
        command = ["predict-cres", *inputs, "-o", "out"]
        warm = timed(command, 1).seconds
        with tempfile.TemporaryDirectory() as empty:
            cold = run_once(command, {"NUMBA_CACHE_DIR": empty}).seconds
        work = "predict-cres, nothing compiled"
        yield work, f"warm: {warm:.1f} s", f"{cold:.1f} s", f"{cold - warm:+.1f} s"
        peer_seconds = timed([sys.executable, "-c", "import numpy"], 11).seconds
        ours = timed(["predict-cres", "--help"], 11).seconds
        yield (
            "`--help`",
            f"`import numpy`: {peer_seconds:.3f} s",
            f"{ours:.3f} s",
            f"{peer_seconds / ours:.1f}x",
        )


def main() -> None:
    names = [name.removeprefix("time_") for name in vars(Suite) if name.startswith("time_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=os.path.abspath, required=True, help="the reference data")
    parser.add_argument("--mocca", type=os.path.abspath, help="MOCCA's executable")
    parser.add_argument("--gkmtrain", type=os.path.abspath, help="LS-GKM's")
    parser.add_argument("--gkmsvm", type=os.path.abspath, help="gkmsvm-lite's")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    args.data = Path(args.data)
    use_this_environment()
    inputs = Path(__file__).resolve().with_name("inputs.py")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        run_once([sys.executable, inputs, args.data, folder])
        suite = Suite(args)
        print("| Work | Peer | crescout | Ratio |\n|---|---|---|---|")
        for name in args.only:
            for row in getattr(suite, f"time_{name}")():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
