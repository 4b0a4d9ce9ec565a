"""Damaged files are read or refused with a message; nothing else may happen.

FUZZ_ROUNDS=100 makes the search longer.
"""

import json
import os
import re
from contextlib import suppress

import numpy as np
import pytest

import crescout
from crescout import CrescoutError, Model, Sequences
from crescout.base.intervals import Intervals
from crescout.formats import archive
from crescout.formats.fold_table import read_fold_table
from crescout.formats.gene_lists import read_gene_list
from crescout.formats.tracks import open_track
from helpers import RELEASED_MODELS, ROOT, random_dna, write_rows, write_twobit

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1))
DNA = random_dna(np.random.default_rng(0), 1500)
GENOME = Sequences.from_strings([DNA], ["chr1"])
TOKENS = (
    *("", " ", "\t", "\n", "\r", ",", ";", '"', "#", ">", ".", "-", "=", "%", "\0", "é", "²", "N"),
    *("0", "-1", "1.5", "1e999", "nan", "inf", "9" * 12, "9" * 30, "chr1", "track ", "[Term]"),
)


def whole_genome(path):
    with crescout.open_genome(path) as genome:
        return genome.fetch(genome.whole()), genome.soft_mask().fetch(genome.whole())


def regions(path):
    return crescout.load_examples(path, GENOME), crescout.read_regions(path).names


def annotation(path):
    genes = crescout.read_annotation(path)
    return genes.coding_on(GENOME), crescout.make_units(GENOME, genes).promoters


def track(path):
    return open_track(path, GENOME).means(Intervals.of([0], [0], [1000]))


def motifs(path):
    return [motif.frequencies() for motif in crescout.load_motifs(path)]


GFF = "chr1\t.\tgene\t500\t900\t.\t+\t.\t{}\nchr1\t.\tCDS\t510\t800\t.\t+\t0\t{}\n"
GENBANK = (ROOT / "tests/cases/genbank/tiny.gbk").read_text().replace("tiny", "chr1")
SAMPLES = {
    "fasta": (whole_genome, ">a x\nACGTacgtNN\nACG\n>b\nRYU\n"),
    "2bit": (whole_genome, None),
    "bed": (regions, "track name=x\nchr1\t5\t90\ta\t0\t+\nchr1\t100\t300\tb\t0\t-\n"),
    "narrowPeak": (regions, "chr1\t5\t90\ta\t0\t.\t2.5\t3\t1\t40\n" * 2),
    "bed12": (annotation, "chr1\t500\t900\ta\t0\t+\t510\t890\t0\t2\t100,50,\t0,350,\n"),
    "gff3": (annotation, "##gff-version 3\n" + GFF.format("ID=g;Name=a%2Cb", "Parent=g")),
    "gtf": (annotation, GFF.format('gene_id "g";', 'gene_id "g"; transcript_id "t";')),
    "genbank": (annotation, GENBANK),
    "genbank genome": (whole_genome, GENBANK),
    "bedGraph": (track, "chr1\t0\t10\t1.5\nchr1\t10\t90\t-2\n"),
    "wiggle": (
        track,
        "fixedStep chrom=chr1 start=1 step=9 span=5\n1\n2\nvariableStep chrom=chr1\n70 3\n",
    ),
    "patterns": (motifs, "name\tpattern\tmismatches\na\tGAGAG\t1\nb\tGCCATHWY\n"),
    "xml": (motifs, '<motifs><motif name="a" seq="GAGAG" misses="1"/></motifs>\n'),
    "jaspar": (motifs, ">M1 a\nA [1 9 0]\nC [2 0 0]\nG [3 0 9]\nT [3 0 0]\n"),
    "homer": (motifs, ">AC\ta\t5.2\n0.7\t0.1\t0.1\t0.1\n0.1\t0.7\t0.1\t0.1\n"),
    "transfac": (motifs, "ID a\nP0 A C G T\n01 1 2 3 4 N\n02 9 0 1 0 A\n//\n"),
    "meme": (
        motifs,
        "MEME version 4\nMOTIF a\nletter-probability matrix: w= 2 nsites= 9\n1 0 0 0\n.5 .5 0 0\n",
    ),
    "variants": (crescout.read_variants, "chrom\tpos\tref\talt\nchr1\t5\tA\tG\nchr1\t9\tAC\tA\n"),
    "vcf": (
        crescout.read_variants,
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        "chr1\t5\t.\tA\tG,T\t.\t.\t.\n",
    ),
    "features": (
        lambda path: crescout.read_feature_table([path]),
        "chrom\tstart\tend\ta\tb\nchr1\t0\t9\t1.5\t2\nchr1\t20\t29\t0\t-3\n",
    ),
    "folds": (read_fold_table, "name\tfold\na\t1\nb\t2\n"),
    "genes": (read_gene_list, "id,gene\n1,eve\n2,ftz\n"),
    "targets": (crescout.read_targets, "regulator\ttarget\nCrp\taraB\nFur\tfepA,fes\n"),
    "operons": (crescout.read_operons, "operon\tgene\nara\taraB,araA\n"),
    "obo": (
        crescout.read_ontology,
        "[Term]\nid: T:1\nname: a\n\n[Term]\nid: T:2\nis_a: T:1 ! a\nrelationship: part_of T:1\n",
    ),
    "gaf": (
        crescout.read_associations,
        "!gaf-version: "
        "2.2\nDB\tg1\teve\t\tGO:0000001\tr\tIDA\t\tP\t\tx|y\tgene\ttaxon:1\t2020\tDB\n",
    ),
}


def damaged(content, rng):
    """Replace, add or drop a few words and signs, and sometimes cut the end off."""
    parts = re.findall(rb"[A-Za-z0-9.]+|.", content, re.S)
    for at in rng.integers(len(parts), size=rng.integers(1, 4)):
        token = TOKENS[rng.integers(len(TOKENS))].encode()
        parts[at] = (token, parts[at] + token, parts[at] * 2, rng.bytes(1))[rng.integers(4)]
    return b"".join(parts)[: rng.integers(6 * len(content))]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file(name, tmp_path):
    read, text = SAMPLES[name]
    path = tmp_path / "file"
    refusals = 0
    content = text.encode() if text else write_twobit(path, {"a": "ACgtNNA" * 3}).read_bytes()
    path.write_bytes(content)
    read(path)
    for seed in range(40 * ROUNDS):
        path.write_bytes(broken := damaged(content, np.random.default_rng(seed)))
        try:
            read(path)
        except CrescoutError:
            refusals += 1
        except Exception as error:
            pytest.fail(f"{broken!r} gives {error!r}")
    assert refusals


def changed_array(array, rng):
    if rng.random() < 0.4 or not array.size:
        return (array[1:], array[:0], array[..., :-1], array.ravel(), array[None])[rng.integers(5)]
    array = array.copy()
    odd = np.array([0, -1, -2, 2, 70, 10**6, 2**31 - 1, -(2**31)])
    array.flat[rng.integers(array.size)] = rng.choice(odd).astype(array.dtype)
    return array


def slots(data):
    """Yield each container of some JSON data with each of its keys."""
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


@pytest.mark.parametrize("path", RELEASED_MODELS, ids=lambda path: path.stem)
def test_a_model_with_a_changed_value(path, monkeypatch, tmp_path):
    """The zip's checksum would catch damaged bytes, so the values are changed after unpacking."""
    genome = Sequences.from_strings([DNA], ["chr1"])
    crescout.add_tracks(genome, {"mark": write_rows(tmp_path / "mark", [("chr1", 9, 700, 2.5)])})
    (intact_score,) = crescout.score_sequences(Model.load(path).scanner(), genome).scores
    assert np.isfinite(intact_score)
    original, stored = archive.read_archive(path)
    odd = [None, 0, -1, 1, 3, 10**9, 0.5, True, "", "nOcc", [], {}]
    refusals = 0
    for seed in range(25 * ROUNDS):
        rng = np.random.default_rng(seed)
        data = json.loads(json.dumps(original))
        arrays = {**stored}
        choices = list(slots(data["scorer"] if seed % 4 else data))
        holder, key = choices[rng.integers(len(choices))]
        if key == "array":
            arrays[holder[key]] = changed_array(arrays[holder[key]], rng)
        elif isinstance(holder, list):
            del holder[key]
        else:
            holder[key] = odd[rng.integers(len(odd))]
        monkeypatch.setattr(archive, "read_archive", lambda _, changed=(data, arrays): changed)
        try:
            model = Model.load(path)
        except CrescoutError:
            refusals += 1
            continue
        with suppress(CrescoutError), np.errstate(all="ignore"):
            assert len(crescout.score_sequences(model.scanner(), genome).scores) == 1
            model.scorer.explain()
    assert refusals
