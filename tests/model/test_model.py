import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from crescout import CrescoutError, Model, Sequences
from crescout.formats import archive
from helpers import random_dna


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    index = json.loads(members["model.json"])
    change(index, members)
    with zipfile.ZipFile(target, "w") as zipped:
        for name, content in (members | {"model.json": json.dumps(index)}).items():
            zipped.writestr(name, content)
    return target


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


WEIGHTS = "model/scorer/weights.npy"


def test_loading_and_saving_keeps_every_byte(planted, tmp_path):
    Model.load(planted.calibrated).save(tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == planted.calibrated.read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda index, _: index.update(format_version=99), "newer .* upgrade"),
        (lambda index, _: index["model"].update(method="future"), "'future'.* upgrade"),
        (lambda index, _: index["model"].update(window=-1), "damaged"),
        (lambda index, _: index["model"].update(step="10"), "damaged"),
        (lambda index, _: index["model"]["scorer"]["motifs"].pop(), "damaged"),
        (lambda index, _: index["model"].pop("training"), "damaged"),
        (lambda _, members: members.pop(WEIGHTS), "damaged"),
        (lambda _, members: members.update({WEIGHTS: npy(np.full(3, np.nan))}), "damaged"),
        (lambda _, members: members.update({WEIGHTS: npy(np.array([{}, {}, {}]))}), "damaged"),
    ],
)
def test_a_changed_file_is_refused(planted, tmp_path, change, message):
    with pytest.raises(CrescoutError, match=message):
        Model.load(rewritten(planted.calibrated, tmp_path / "model.zip", change))


def test_a_model_that_unpacks_past_the_limit_is_refused_unread(planted, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", planted.model.stat().st_size)
    monkeypatch.delattr(zipfile.ZipFile, "read")
    with pytest.raises(CrescoutError, match="unpacks to over"):
        Model.load(planted.model)


def test_random_damage_is_refused_or_harmless(planted, tmp_path, rng):
    sequences = Sequences.from_strings([random_dna(rng, 2000)])
    expected = Model.load(planted.model).scanner().best_scores(sequences)
    for _ in range(10):
        content = bytearray(planted.model.read_bytes())
        content[rng.integers(len(content))] ^= 1 << int(rng.integers(8))
        (tmp_path / "model.zip").write_bytes(content)
        with suppress(CrescoutError):
            assert Model.load(tmp_path / "model.zip").scanner().best_scores(sequences) == expected
