"""The outputs of `options.add_predictions_output`: BED or GFF3, and FASTA."""

from dataclasses import dataclass
from pathlib import Path

from crescout.base.sequences import SequenceSource
from crescout.cli.job import Job
from crescout.prediction.files import write_predictions, write_sequences
from crescout.prediction.predictions import Predictions


@dataclass(frozen=True)
class StagedPredictions:
    """Where predictions go, and in which format."""

    regions: Path
    as_gff: bool
    fasta: Path | None

    def write(self, predictions: Predictions, genome: SequenceSource) -> None:
        """Write the predictions and, if they were asked for, their sequences."""
        write_predictions(self.regions, predictions, genome, as_gff=self.as_gff)
        if self.fasta:
            write_sequences(self.fasta, predictions, genome)


def stage_predictions(job: Job) -> StagedPredictions:
    """Claim `--output` and `--fasta`."""
    args = job.args
    if args.format:
        as_gff = args.format == "gff3"
    else:
        as_gff = args.output.lower().removesuffix(".gz").endswith((".gff", ".gff3"))
    return StagedPredictions(
        regions=job.outputs.stage(args.output),
        as_gff=as_gff,
        fasta=job.outputs.stage_optional(args.fasta),
    )
