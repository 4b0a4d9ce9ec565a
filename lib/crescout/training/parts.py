"""What each part of a model added in training, as a section of a report."""

from crescout.model.model import Model
from crescout.reports.html import Section

_MEANINGS = {
    "k-mers": "a weight for every 8-base word",
    "composition": "the shares of pairs of bases",
    "motifs": "binding sites of discovered motifs, and of any that you gave",
    "known motifs": "binding sites of motifs from JASPAR",
    "signal": "your tracks and columns",
    "network": "a small neural network, for spacing, orientation and position",
}


def parts_sections(model: Model) -> list[Section]:
    """Return the table of a model's parts, if its training chose among any."""
    gains = model.scorer.part_gains()
    if not gains:
        return []
    rows = [
        (
            f"{gain.name}: {_MEANINGS.get(gain.name, '')}",
            "yes" if gain.is_used else "no",
            gain.summary,
        )
        for gain in gains
    ]
    text = (
        "Examples that were held out of training decided which parts join the score. A part can be "
        "used and still add little, if the others tell much the same."
    )
    return [
        Section("What is it made of?", text, header=("Part", "Used", "What it adds"), rows=rows)
    ]
