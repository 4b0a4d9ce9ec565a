"""Writes galaxy_tools/forms.json, by which messages name the fields of Galaxy's forms.

Run it after a change to a label, a choice or a section of a wrapper.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from galaxy.util import Element, xml_macros

TOOLS = Path(__file__).resolve().parent.parent / "galaxy_tools"

#: The options that no single `argument` stands for, by the name of their part of a form.
OPTION_OF_PART = {
    "genome": "--genome",
    "target": "--target-genome",
    "tracks": "--track",
    "target_tracks": "--target-track",
    "splits": "--scheme",
    "motifs": "--motifs",
    "screen": "--screen",
}
#: The other names of a command's options, which its messages may use.
ALIASES = {"explain-model": {"--regions": "--sequences"}}
#: By command, the choices that reveal an option's field, where those say more than its label.
REVEALED_BY = {
    "calibrate-threshold": {"--top": "'Choose the threshold for: A number of calls'"},
    "explain-model": {"--genome": "'Also explain: Regions of a genome'"},
    "predict-cres": {"--top": "'Choose the threshold for: A number of calls'"},
    "scan-genome": {"--top": "'Which regions to call: A number of calls'"},
}


def short(text: str) -> str:
    """Return a title or a choice without the explanation that follows it."""
    for mark in (": ", "; ", " (", ", "):
        text = text.partition(mark)[0]
    return text


def fields_in(parent: Element, place: str = "") -> Iterator[tuple[str, str]]:
    """Yield each option and choice of a part of a form, with the words for it."""
    for node in parent:
        option = node.get("argument") or OPTION_OF_PART.get(node.get("name"))
        field = node[0] if node.tag == "conditional" else node
        if option:
            label = field.get("label") or short(field.get("title"))
            yield option, f"'{label}'{place}"
            choices = {choice.get("value"): choice.text for choice in field.iterfind("option")}
            briefs = [short(text) for text in choices.values()]
            for (value, text), brief in zip(choices.items(), briefs, strict=True):
                shown = brief if briefs.count(brief) == 1 else text
                yield f"{option} {value}", f"'{label}: {shown}'{place}"
        if node.tag == "section":
            # It is closed at first, so its fields are hard to find without its title.
            yield from fields_in(node, f" (in {short(node.get('title'))})")
        elif node.tag in ("conditional", "when"):
            yield from fields_in(node, place)


def forms() -> dict[str, dict[str, str]]:
    """Return the fields of each command's form."""
    found = {}
    for path in sorted(TOOLS.glob("*.xml")):
        tool = xml_macros.load(str(path)).getroot()
        if tool.tag != "tool":
            continue
        command = path.stem.replace("_", "-")
        fields = dict(fields_in(tool.find("inputs")))
        for alias, option in ALIASES.get(command, {}).items():
            fields[alias] = fields[option]
        found[command] = fields | REVEALED_BY.get(command, {})
    return found


if __name__ == "__main__":
    (TOOLS / "forms.json").write_text(json.dumps(forms(), indent=2) + "\n")
