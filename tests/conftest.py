import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from crescout import Dataset, Settings, train
from crescout.cli.main import command_named
from helpers import (
    MOTIFS,
    SEEDS,
    SEQUENCE_METHODS,
    element,
    plant,
    random_dna,
    unplaced,
    with_site,
    write_fasta,
    write_rows,
)


@pytest.fixture(params=SEEDS)
def rng(request):
    """Runs a property test once per seed."""
    return np.random.default_rng(request.param)


@pytest.fixture(scope="session")
def data():
    if "CRESCOUT_DATA" not in os.environ:
        pytest.skip("needs the reference data: set CRESCOUT_DATA (see docs/development.md)")
    return Path(os.environ["CRESCOUT_DATA"]).resolve()


@pytest.fixture(scope="session")
def bedtools():
    if not shutil.which("bedtools"):
        pytest.skip("needs bedtools on the PATH")

    def run(*arguments):
        result = subprocess.run(["bedtools", *map(str, arguments)], capture_output=True, check=True)
        return [line.split("\t") for line in result.stdout.decode().splitlines()]

    return run


def _main(name, *arguments):
    try:
        return command_named(name).main([str(argument) for argument in arguments])
    except SystemExit as stop:
        return stop.code


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs a command in a scratch folder, checks its exit status, and returns its output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        actual, output = _main(*arguments), capfd.readouterr()
        assert actual == status, output.err
        return output

    return run


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """A random genome with 60 elements, of which every other one is known, and a model of them."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("planted")
    starts = range(3000, 200_000, 6600)
    records = {name: plant(rng, 200_000, starts) for name in ("chr1", "chr2")}
    records["chr1"] = records["chr1"][:5000] + "N" * 2000 + records["chr1"][7000:]
    records["tiny"] = "ACGTACGTAC"
    truth = [(name, start, start + 300) for name in ("chr1", "chr2") for start in starts]
    files = SimpleNamespace(
        records=records,
        truth=truth,
        genome=write_fasta(folder / "genome.fa", records),
        known=write_rows(folder / "known.bed", truth[::2]),
        unknown=write_rows(folder / "unknown.bed", truth[1::2]),
        motifs=write_rows(folder / "motifs.tsv", [vars(motif).values() for motif in MOTIFS]),
        model=folder / "model.zip",
        calibrated=folder / "calibrated.zip",
    )
    files.method = "--method", "svm-mocca", "--motifs", files.motifs, "--window", 300
    files.training = "--positives", files.known, "--genome", files.genome, *files.method
    assert _main("train-model", *files.training, "-o", files.model) == 0
    inputs = "--model", files.model, "--genome", files.genome
    assert _main("calibrate-threshold", *inputs, "-o", files.calibrated) == 0
    return files


@pytest.fixture(scope="session")
def peaks(tmp_path_factory):
    """A random genome with 150 sites of a gapped motif, and a default model of the first 100."""
    rng, folder = np.random.default_rng(1), tmp_path_factory.mktemp("peaks")
    text = "".join(with_site(rng, random_dna(rng, 4000), spread=0) for _ in range(150))
    sites = [("chr1", centre - 10, centre + 9) for centre in range(2000, len(text), 4000)]
    shifts = rng.integers(-40, 41, 100)
    known = [
        ("chr1", start - 100 + shift, end + 100 + shift)
        for (_, start, end), shift in zip(sites, shifts, strict=False)
    ]
    files = SimpleNamespace(
        text=text,
        sites=sites,
        genome=write_fasta(folder / "genome.fa", {"chr1": text}),
        known=write_rows(folder / "known.bed", known),
        model=folder / "model.zip",
    )
    files.training = "--positives", files.known, "--genome", files.genome
    assert _main("train-model", *files.training, "-o", files.model) == 0
    return files


@pytest.fixture(scope="session")
def examples():
    """Forty elements, against as many random sequences."""
    rng = np.random.default_rng(0)
    positives, negatives = (
        unplaced(make.__name__, [make(rng, 300) for _ in range(40)])
        for make in (element, random_dna)
    )
    return Dataset.assemble(positives, [negatives])


@pytest.fixture(scope="session")
def models(examples):
    """A model of `examples` by each method."""
    options = {
        "custom": {"features": ["nOcc", "MDPA", "spectrum:2"]},
        "epipredictor": {"min_gc": 0.3},
    }
    return {
        method: train(examples, Settings(method, MOTIFS, window=300, **options.get(method, {})))
        for method in SEQUENCE_METHODS
    }
