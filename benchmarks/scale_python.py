"""Times the library's functions on the inputs of `scale.py`: `scale_python.py FOLDER`.

Each time includes making the result's table. The usual input is run twice, and the first run,
which imports modules and loads compiled code, is not counted.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

import crescout
from crescout.base.dna import decode
from crescout.base.sequences import SequenceSource
from crescout.base.tabular import Tabular


def calls(genome: SequenceSource) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield each call by name. Tables come as data frames and DNA as strings, as in a notebook."""

    def frame(path: str) -> pl.DataFrame:
        return pl.read_csv(path, separator="\t", has_header=False)

    regions, variants = frame("regions.bed"), frame("variants.tsv")
    known, other = (crescout.load_examples(f"{name}.bed", genome) for name in ("known", "other"))
    many = crescout.load_examples(regions, genome)
    texts = [decode(codes) for codes in many.sequences]
    data = crescout.Dataset.assemble(known, genome=genome)
    space = crescout.SearchSpace.of(genome)
    linear = crescout.Settings("kmer-motif")
    model = crescout.Model.load("kmer-motif.calibrated.zip")
    found = crescout.scan(model, space)
    genes = crescout.read_annotation("genes.bed")
    peaks, marks = (crescout.read_regions(table) for table in (regions, "mark.bed"))
    terms = crescout.read_associations("terms.tsv")
    targets = crescout.read_targets("list.txt")
    (listed,) = targets.values()
    motifs = crescout.load_motifs("M2019")
    labels = [1] * len(known) + [0] * len(other)
    labelled = [decode(codes) for group in (known, other) for codes in group.sequences]

    yield "predict_cres", lambda: crescout.predict_cres("known.bed", genome, method="kmer-motif")
    yield "load_examples", lambda: crescout.load_examples(regions, genome)
    yield "train", lambda: crescout.train(data, linear)
    yield "cross_validate", lambda: crescout.cross_validate(data, [linear])
    yield "calibrate", lambda: crescout.calibrate(model, space, crescout.Goal(top=1000))
    yield "scan", lambda: crescout.scan(model, space)
    yield "find_cores", lambda: crescout.find_cores(model, space, found.regions, found.names)
    yield "score_sequences", lambda: crescout.score_sequences(model, texts)
    yield "score_variants", lambda: crescout.score_variants(model, genome, variants)
    yield "mutate_every_base", lambda: crescout.mutate_every_base(model, texts[::200])
    yield "explain_regions", lambda: list(crescout.explain_regions(model, genome, many.places))
    yield "name_motifs", lambda: crescout.name_motifs(model)
    yield "find_sites", lambda: crescout.find_sites(model, genome, many.places)
    yield "discover_motifs", lambda: crescout.discover_motifs(data)
    yield "trap_affinities", lambda: crescout.trap_affinities(motifs, many.sequences)
    yield "assign_targets", lambda: crescout.assign_targets(peaks, genes)
    yield "OverlapFilter", lambda: crescout.OverlapFilter(peaks, required=[marks])
    yield "enrich_terms", lambda: crescout.enrich_terms(listed, terms)
    yield "enrich_regions", lambda: crescout.enrich_regions(peaks, genes, terms)
    yield "compare_sets", lambda: crescout.compare_sets([known, other], genome)
    yield "compare_transitions", lambda: crescout.compare_transitions(known, other)
    units = crescout.make_units(genome, genes, is_circular=False)
    yield "predict_regulons", lambda: crescout.predict_regulons(units, targets)
    yield "SequenceClassifier.fit", lambda: crescout.SequenceClassifier().fit(labelled, labels)


def seconds_by_call(folder: Path) -> dict[str, float]:
    os.chdir(folder)
    seconds = {}
    with crescout.open_genome("genome.fa") as genome:
        for name, call in calls(genome):
            start = time.perf_counter()
            if isinstance(result := call(), Tabular):
                result.to_polars()
            seconds[name] = time.perf_counter() - start
    return seconds


def main(folder: Path) -> None:
    _, usual, tenfold = (seconds_by_call(folder / size) for size in ("usual", "usual", "tenfold"))
    for name, seconds in usual.items():
        print(f"| `{name}` | {seconds:.2f}, {tenfold[name]:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
