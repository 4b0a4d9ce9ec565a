"""What a user does across histories, which a wrapper's own tests cannot. `test-galaxy` runs it."""

import os
import re
import tempfile
import unittest
from pathlib import Path
from typing import Any

from bioblend.galaxy import GalaxyInstance

DATA = Path(__file__).resolve().parent.parent / "test-data"
BUILT_IN_GENOME = {"genome|source": "all_fasta", "genome|build": "fly"}


class Session(unittest.TestCase):
    def setUp(self) -> None:
        self.galaxy = GalaxyInstance(os.environ["GALAXY_URL"], key=os.environ["GALAXY_KEY"])
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def upload(self, history: str, path: Path, name: str) -> dict[str, str]:
        """Upload a file, and leave it to Galaxy to tell its type."""
        upload = self.galaxy.tools.upload_file(str(path), history, file_name=name)
        self.galaxy.datasets.wait_for_dataset(upload["outputs"][0]["id"], interval=1)
        return {"src": "hda", "id": upload["outputs"][0]["id"]}

    def run_tool(self, history: str, tool: str, inputs: dict[str, Any]) -> dict[str, bytes]:
        outputs = self.galaxy.tools.run_tool(history, f"crescout_{tool}", inputs)["outputs"]
        self.galaxy.datasets.wait_for_dataset(outputs[0]["id"], interval=1)
        download = self.galaxy.datasets.download_dataset
        return {output["output_name"]: download(output["id"]) for output in outputs}

    def test_a_model_travels_and_names_stay_text(self) -> None:
        first, second = (self.galaxy.histories.create_history()["id"] for _ in range(2))
        marker = self.folder / "ran"
        name = f"my peaks'; touch {marker}; echo '$(touch {marker})"
        inputs = {"positives": self.upload(first, DATA / "promoters.bed", name), **BUILT_IN_GENOME}
        trained = self.run_tool(first, "train_model", inputs)
        assert re.search(rb"263 positives \(my_peaks\w+touch\w+\) and ", trained["summary"])
        assert not marker.exists()

        (self.folder / "model").write_bytes(trained["model"])
        inputs = {"model": self.upload(second, self.folder / "model", "model"), **BUILT_IN_GENOME}
        form = self.galaxy.tools.build("crescout_scan_genome", history_id=second)
        offered = [dataset["id"] for dataset in form["inputs"][0]["options"]["hda"]]
        assert offered == [inputs["model"]["id"]]
        inputs |= {"calls|rule": "top", "calls|top": 5}
        assert self.run_tool(second, "scan_genome", inputs)["predictions"].count(b"\nchr2R") == 5

        with self.assertRaisesRegex(Exception, "Use letters"):  # noqa: PT027 - unittest runs this
            self.run_tool(second, "scan_genome", inputs | {"space|chromosomes": "x'; touch y; '"})
