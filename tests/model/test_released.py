"""Model files of a released format open, whole, and score as they did. Never remake these files."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from crescout import Model
from crescout.model.registry import METHODS
from helpers import EXAMPLE, RELEASED_MODELS, ROOT, column, read_table


@pytest.mark.parametrize("path", RELEASED_MODELS, ids=lambda path: path.stem)
def test_a_released_model_gives_its_scores(run, path):
    inputs = "--sequences", path.with_name("regions.bed"), "--genome", EXAMPLE / "genome.2bit"
    if Model.load(path).scorer.signals:
        inputs = *inputs[:3], EXAMPLE / "genome.fa.gz", "--track", f"mark={EXAMPLE}/simulated.bw"
    run("score-sequences", "--model", path, *inputs, "-o", "out")
    now, released = read_table("out"), read_table(path.with_suffix(".tsv"))
    assert column(now, "score") == pytest.approx(column(released, "score"), rel=1e-5, abs=1e-6)
    assert column(now, "percentile") == pytest.approx(column(released, "percentile"), abs=2)
    run("explain-model", "--model", path, "--weights", "weights")
    assert read_table("weights")


def test_they_hold_every_method_and_every_stored_record():
    texts = [zipfile.Path(path, "model.json").read_text() for path in RELEASED_MODELS]
    assert {json.loads(text)["model"]["method"] for text in texts} == METHODS.keys()
    source = "".join(map(Path.read_text, (ROOT / "lib").rglob("*.py")))
    stored = set(re.findall(r'@stored\(\s*"(.*?)"', source))
    assert set(re.findall(r'"kind": "(.*)"', "".join(texts))) == stored
