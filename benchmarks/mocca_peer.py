"""MOCCA's command lines."""

from collections.abc import Sequence

NEGATIVES = ("dummy_genomic.fa", "dummy_pre.fa", "coding.fa")
SVM_MOCCA = ("-C:SVM-MOCCA", "-k:quadratic")
RF_MOCCA = ("-C:RF-MOCCA", "-RF:trees", 500, "-threads", 2)


def on_classes(
    start: Sequence[object], classifier: Sequence[object], window: int, files: Sequence[object]
) -> list[object]:
    """Return a command that trains on FASTA files, the positives first, at a third of a window."""
    command = [*start, "-wSize", window, "-wStep", window // 3, *classifier]
    command += ["-f:MOCCA:DNT", "-f:MOCCA:nOcc"]
    for index, path in enumerate(files):
        label, sign = (-index, "-") if index else (1, "+")
        command += ["-class", f"C{index}", label, sign, "-train:FASTA", path, label, "full"]
    return command


def on_parity_classes(start: Sequence[object], classifier: Sequence[object]) -> list[object]:
    return on_classes(start, classifier, 3000, ["pre.fa", *NEGATIVES])
