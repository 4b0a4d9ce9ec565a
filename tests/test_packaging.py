"""The wrappers, workflows, recipe and image must not drift from the executables."""

import configparser
import json
import re
import runpy
import subprocess
import sys

import pytest
import yaml
from galaxy.util import xml_macros

from crescout import __version__
from crescout.cli import forms
from crescout.cli.main import NAMES, command_named
from crescout.methods.custom.settings import Custom
from crescout.model.registry import DEFAULT_METHOD
from helpers import ROOT

TOOLS = ROOT / "galaxy_tools"
FORMS = TOOLS / "forms.json"
IMPLIED = {"method": DEFAULT_METHOD, "learner": Custom.learner.default, "format": "bed"}
NOT_IN_GALAXY = {"--help", "--help-all", "--version", "--quiet"}
#: The threads, and where the outputs go.
SET_BY_THE_WRAPPER = {
    *("--threads", "--output", "--report", "--figures", "--accuracy", "--bed", "--bigwig"),
    *("--curve", "--enrichment", "--gene-list", "--meme", "--occurrences", "--scores", "--sites"),
    *("--summary", "--weights"),
}


def wrapper(command):
    return xml_macros.load(str(TOOLS / f"{command.replace('-', '_')}.xml")).getroot()


def name_of(node):
    return node.get("name") or node.get("argument")[2:].replace("-", "_")


@pytest.fixture(params=NAMES)
def pair(request):
    """A wrapper with its macros expanded, and its executable's options."""
    actions = command_named(request.param).parser()._actions
    return wrapper(request.param), {action.option_strings[-1]: action for action in actions}


def test_a_wrapper_passes_every_option_and_no_other(pair):
    tool, options = pair
    flags = [param.get("truevalue", "") for param in tool.iter("param")]
    passed = set(re.findall(r"--[a-z][a-z0-9-]+", " ".join([tool.findtext("command"), *flags])))
    assert passed == options.keys() - NOT_IN_GALAXY
    assert tool.get("version").partition("+")[0] == __version__
    assert tool.find("requirements/requirement").get("version") == __version__


def test_a_wrapper_has_its_executables_defaults_and_choices(pair):
    tool, options = pair
    for param in tool.iterfind("inputs//param[@argument]"):
        action, kind = options[param.get("argument")], param.get("type")
        if kind == "select":
            values = [option.get("value") for option in param.iter("option")]
            chosen = [
                option.get("value") for option in param.iterfind("option[@selected]")
            ] or values
            default = action.default or IMPLIED.get(action.dest, action.default)
            assert values == list(action.choices)
            if param.get("optional") == "true":
                # The form starts with nothing chosen, and so must the command.
                assert param.find("option[@selected]") is None
                assert default == ([] if param.get("multiple") == "true" else None)
            else:
                assert chosen[0] == default
        elif kind in ("integer", "float"):
            # An option without a default has a value only in the branch that asks for it.
            is_suggestion = action.default is None and param.getparent().tag == "when"
            value = None if param.get("value") is None else float(param.get("value"))
            assert is_suggestion or value == action.default, param.get("argument")
        elif kind == "boolean":
            assert param.get("checked") is None


def test_text_reaches_the_shell_only_inside_single_quotes(pair):
    tool, _ = pair
    lines = [line for line in tool.findtext("command").splitlines() if line.strip()[:1] != "#"]
    unquoted = re.sub(r"'[^']*'", "", "\n".join(lines))
    for param in tool.iterfind("inputs//param"):
        if param.get("type") in ("text", "data", "select"):
            assert not re.search(rf"\$(\w+\.)*{name_of(param)}\b(?!\.)", unquoted)


def test_a_typed_number_is_not_rounded_by_a_slider(pair):
    tool, _ = pair
    assert tool.xpath("inputs//param[@type='float'][@min][@max]/@argument") == []


def test_a_wrapper_names_its_fields_and_puts_an_error_first(pair):
    tool, _ = pair
    variable = tool.find(f"environment_variables/environment_variable[@name='{forms.VARIABLE}']")
    assert variable.text == f"$__tool_directory__/{FORMS.name}"
    assert "2> summary.txt ||" in tool.findtext("command")


def test_a_tool_with_a_report_has_a_summary_and_explains_both(pair):
    tool, _ = pair
    if tool.find("outputs/data[@name='report']") is not None:
        assert tool.find("outputs/data[@from_work_dir='summary.txt']") is not None
        assert "downloads as a zip" in tool.findtext("help")


def test_the_help_names_every_output(pair):
    tool, _ = pair
    text = " ".join(tool.findtext("help").lower().split())
    for output in tool.find("outputs"):
        name = re.sub(r"\$\{.*?\} ?", "", output.get("label").partition(": ")[2])
        assert f"**{name.lower()}**" in text


def test_messages_know_the_forms_as_they_are():
    """If this fails, run scripts/write_forms.py."""
    script = runpy.run_path(str(ROOT / "scripts/write_forms.py"))
    assert json.loads(FORMS.read_text()) == script["forms"]()


@pytest.mark.parametrize("command", NAMES)
def test_every_option_that_a_user_sets_has_a_field(command):
    options = {action.option_strings[-1] for action in command_named(command).parser()._actions}
    fields = json.loads(FORMS.read_text())[command]
    assert options - fields.keys() - NOT_IN_GALAXY <= SET_BY_THE_WRAPPER


@pytest.mark.parametrize(
    ("command", "message", "expected"),
    [
        ("train-model", "give --track NAME=FILE, or --table", "give 'Signal track', or 'Tables of"),
        ("predict-cres", "give --track NAME=FILE, or --table.", "give 'Signal track'."),
        ("predict-cres", "drop --track and --table, or use", "drop 'Signal track', or use"),
        ("scan-genome", "give --expected-elements.", "give calibrate-threshold's 'True elements"),
        ("scan-genome", "give fewer sequences or fewer --threads.", "give fewer sequences."),
        ("train-model", "a shorter --window", "a shorter 'Bases scored at a time' (in Advanced)"),
        ("train-model", "use --background genomic.", "use 'Negatives to make: Real windows of"),
        ("train-model", "as --target-genome of predict-cres", "as 'Genome to search' (in Where"),
        ("train-model", "peaks--genome.bed: empty", "peaks--genome.bed: empty"),
    ],
)
def test_a_message_names_only_fields_that_a_form_has(command, message, expected):
    reworded = forms.Forms(json.loads(FORMS.read_text())).reworded(message, command)
    assert reworded.startswith(expected)


@pytest.mark.parametrize(("path", "advice"), [(FORMS, "add 'Genome'"), ("gone", "add --genome")])
def test_a_command_names_fields_if_it_finds_the_forms(run, monkeypatch, path, advice):
    monkeypatch.setenv(forms.VARIABLE, str(path))
    peaks = ROOT / "test-data/promoters.bed"
    assert advice in run("train-model", "--positives", peaks, "-o", "model.zip", status=1).err


def test_an_error_in_a_form_hides_the_servers_paths(run, monkeypatch, tmp_path):
    monkeypatch.setenv(forms.VARIABLE, str(FORMS))
    (genome := tmp_path / "dataset_1.dat").touch()
    inputs = "--model", ROOT / "test-data/model.zip", "--genome", genome
    assert "error: the genome file: is empty" in run("scan-genome", *inputs, status=1).err


def test_each_executable_is_installed_and_wrapped():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    scripts = setup["options.entry_points"]["console_scripts"].strip().splitlines()
    assert {line.split()[0] for line in scripts} == {"crescout", *NAMES}
    assert sum("<tool " in path.read_text() for path in TOOLS.glob("*.xml")) == len(NAMES)

    recipe = (
        (ROOT / "recipe/crescout/meta.yaml").read_text().replace("matplotlib-base", "matplotlib")
    )
    needs = setup["options"]["install_requires"].replace(">=", " >=").strip().splitlines()
    for section, expected in (("entry_points", scripts), ("run", ["python >=3.14", *needs])):
        listed = re.search(rf"^  {section}:\n((?:    - .*\n)+)", recipe, re.M)[1]
        assert re.findall(r"- (.*)", listed) == expected


@pytest.mark.parametrize(
    ("pattern", "version"),
    [
        ("recipe/crescout/meta.yaml", r'set version = "(.*)"'),
        ("containers/Dockerfile", r'software.version="(.*)"'),
        ("galaxy_tools/workflows/*.gxwf.yml", r"tool_version: (.*)\+galaxy"),
    ],
)
def test_one_version_everywhere(pattern, version):
    text = "".join(path.read_text() for path in ROOT.glob(pattern))
    assert set(re.findall(version, text)) == {__version__}


def unset(inputs, state):
    """Yield the names of a form's parameters that a workflow's step gives no value."""
    for node in inputs:
        name = name_of(node)
        if name not in state:
            yield name
        elif node.tag == "section":
            yield from unset(node, state[name])
        elif node.tag == "conditional":
            branch = node.find(f"when[@value='{state[name].get(name_of(node[0]))}']")
            yield from unset([node[0], *branch], state[name])


@pytest.mark.parametrize("path", sorted(TOOLS.glob("workflows/*.gxwf.yml")), ids=lambda p: p.name)
def test_a_workflow_sets_every_parameter(path):
    """Galaxy's editor opens with a list of issues if one is missing."""
    for step in yaml.safe_load(path.read_text())["steps"].values():
        if step["tool_id"].startswith("crescout_"):
            tool = wrapper(step["tool_id"].removeprefix("crescout_"))
            assert list(unset(tool.find("inputs"), step["state"])) == []


@pytest.mark.parametrize("path", sorted(TOOLS.glob("workflows/*.gxwf.yml")), ids=lambda p: p.name)
def test_a_workflow_names_its_results_and_hides_the_rest(path):
    workflow = yaml.safe_load(path.read_text())
    shown = {}
    for label, step in workflow["steps"].items():
        if step["tool_id"].startswith("crescout_"):
            tool = wrapper(step["tool_id"].removeprefix("crescout_"))
            assert step["out"].keys() == {output.get("name") for output in tool.find("outputs")}
        for name, actions in step["out"].items():
            if not actions.get("hide"):
                shown[actions["rename"]] = {"outputSource": f"{label}/{name}"}
    assert shown == workflow["outputs"]


@pytest.mark.parametrize(
    ("module", "unneeded"),
    [
        ("cli.predict_cres", "numpy"),
        ("explanation.summary", "matplotlib sklearn"),
        ("prediction.pipeline_page", "sklearn"),
        ("prediction.predictions", "matplotlib polars sklearn"),
    ],
)
def test_a_module_does_not_wait_for_libraries_that_it_has_no_use_for(module, unneeded):
    code = f"import sys, crescout.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not set(unneeded.split()) & set(loaded.decode().split())
