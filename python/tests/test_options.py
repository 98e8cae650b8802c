"""The types in `residuo.options` agree with the options that the command defines."""

import subprocess
import sys
from collections.abc import Sequence
from typing import Literal, get_args, get_type_hints

import pytest

import residuo
from residuo import options
from residuo._help import GROUPS, LEARNERS

# For each class: the groups of options that it holds, and those that are named parameters instead.
CLASSES = {
    "Limits": (["Limits"], []),
    "ReadOptions": (["ReadOptions", "Limits"], []),
    "ApplyOptions": (["ApplyOptions"], []),
    "EvalOptions": (["EvalOptions", "ReadOptions", "Limits"], []),
    "CurveOptions": (["CurveOptions", "EvalOptions", "ReadOptions", "Limits"], []),
    "OpenOptions": (["OpenOptions", "Limits"], []),
    "ShowOptions": (["ShowOptions", "Limits"], []),
    "ConvertOptions": (["ConvertOptions", "Limits"], ["to"]),
    "ClassifyOptions": (["ClassifyOptions", "Limits"], []),
    "SampleOptions": (["SampleOptions", "Limits"], ["n"]),
    "ExportOptions": (["ExportOptions", "Limits"], ["format"]),
    "DeriveOptions": (["DeriveOptions", "Limits"], []),
    "UnderlyingOptions": (["UnderlyingOptions", "Limits"], []),
    "FeatureOptions": (["FeatureOptions"], []),
    "DrawOptions": (["DrawOptions", "Limits"], []),
}


def hints(definitions):
    """The type of each option, which is a union where learners differ."""
    found = {}
    for option in definitions:
        kind, simple = option["type"], {"bool": bool, "int": int, "float": float}
        hint = Literal[tuple(kind)] if isinstance(kind, list) else simple.get(kind, options.Text)
        hint = Sequence[hint] if option["many"] else hint
        found[option["name"]] = found.get(option["name"], hint) | hint
    return found


@pytest.mark.parametrize("name", CLASSES)
def test_each_class_has_the_options_of_its_groups(name):
    groups, parameters = CLASSES[name]
    defined = hints(o for group in groups for o in GROUPS[group] if o["name"] not in parameters)
    assert get_type_hints(getattr(options, name)) == defined


def test_the_learners_and_their_options_are_typed_and_documented():
    defined = [option for learner in LEARNERS.values() for option in learner["options"]]
    assert list(get_args(options.Learner)) == list(LEARNERS)
    assert get_type_hints(options.LearnerOptions) == hints(defined)
    assert all(option["help"] and option["help"] in residuo.learn.__doc__ for option in defined)


def test_the_named_parameters_have_the_commands_choices():
    assert hints(GROUPS["ExportOptions"])["format"] == options.Format
    assert hints(GROUPS["ConvertOptions"])["to"] == options.Form


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_option_of_a_learner_reaches_the_library(learner):
    examples = {"bool": True, "int": 2, "float": 0.5, "str": "missing"}
    for option in LEARNERS[learner]["options"]:
        kind = option["type"]
        for value in kind if isinstance(kind, list) else [examples[kind]]:
            # The options are taken before any file is opened.
            with pytest.raises((FileNotFoundError, residuo.OptionError)) as raised:
                residuo.learn(learner, "missing.tsv", **{option["name"]: value})
            assert "missing" in str(raised.value)


def test_the_stub_describes_the_native_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "residuo._native"], check=True)
