"""Learning from Python's values, and using a model."""

import json
import subprocess
import sys
import xml.etree.ElementTree as xml
from collections import Counter
from pathlib import Path

import pandas
import pytest

import residuo

DEVOICING = "examples/slides/devoicing.tsv"


def command(*arguments):
    line = [sys.executable, "-m", "residuo", *arguments]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.fixture
def pairs():
    rows = (line.replace("<eps>", "").split("\t") for line in Path(DEVOICING).open())
    return [(underlying, surface.strip()) for underlying, surface in rows]


@pytest.fixture
def devoicing():
    return residuo.learn("sosfia", DEVOICING)


@pytest.mark.parametrize(
    "given",
    [
        list,
        iter,
        dict,
        lambda pairs: [list(pair) for pair in pairs],
        pandas.DataFrame,
        lambda pairs: pandas.DataFrame([pair[::-1] for pair in pairs], columns=["SF", "UF"]),
        lambda _: Path(DEVOICING),
        lambda _: [Path(DEVOICING)] * 2,
    ],
)
def test_every_form_of_the_data_gives_the_commands_model(given, pairs):
    command("learn", "sosfia", DEVOICING, "--structure", "isl:2", "-o", "command.json")
    residuo.learn("sosfia", given(pairs), structure="isl:2").save("python.json")
    assert Path("python.json").read_bytes() == Path("command.json").read_bytes()


def test_auto_tells_pairs_from_words_and_from_sequences_of_symbols(pairs):
    assert residuo.learn(pairs).apply("VND") == "VNT"
    assert residuo.learn(["ab", "abab"]).apply("ab") is True
    traces = residuo.learn([["log in", "pay"], ["log in", "look", "pay"]])
    assert traces.alphabet == ["log in", "look", "pay"]
    assert ["log in", "pay"] in traces and ["log in", "steal"] not in traces
    assert [5, 22] in residuo.learn([[5, 22], [5, 22]])
    assert residuo.learn("sl", [("a", "bc")]).alphabet == ["a", "bc"]


def test_labels_and_counts_come_from_rows_and_dicts():
    labelled = {"": True, "a": False, "aa": True, "aaa": False}
    as_numbers = {word: int(label) for word, label in labelled.items()}
    for data in labelled, as_numbers, list(labelled.items()):
        assert residuo.learn("rpni", data).compare(residuo.load("re:(aa)*"))
    for data in Counter(["a"] * 900 + ["b"] * 100), [("a", 900), ("b", 100)]:
        arcs = residuo.learn("alergia", data).arcs
        assert [(arc.input, arc.probability) for arc in arcs] == [("a", 0.9), ("b", 0.1)]


def test_a_frame_is_read_with_the_commands_options():
    log = pandas.DataFrame({"who": [1, 2, 1, 2], "what": ["open", "open", "close", "quit"]})
    reading = {"case_column": "who", "event_column": "what"}
    model = residuo.learn("sl", log, **reading)
    assert model.apply_many([["open", "quit"], ["quit"]]) == [True, False]
    assert model.apply_many(log[1:], **reading) == [True, False]


def test_answers_are_plain_values(devoicing):
    assert devoicing.apply_many(["VD", "", "VD\n", ["V", "D"]]) == ["VT", "", "VT", ["V", "T"]]
    assert devoicing.apply("VxD") == "VxT" and devoicing.apply("VxD", strict=True) is None
    assert "guess" in devoicing.explain("VxD") and "VD" in devoicing
    assert devoicing.apply("VD", explain=True) == ("VT", devoicing.explain("VD"))
    traces = residuo.learn("alergia", {"ab": 90, "ac": 10})
    assert traces.score("ab") > traces.score("ac") > traces.score("ba")


def test_a_morph_model_takes_the_cells_of_a_row():
    verbs = ["walk", "jump", "talk", "kick", "lift", "pull"]
    rows = [
        (verb, tags, verb + end)
        for verb in verbs
        for tags, end in [("V;PST", "ed"), ("V;3;SG", "s")]
    ]
    model = residuo.learn("morph", rows)
    assert model.apply(("push", "V;PST")) == "pushed" and model.evaluate(rows)["accuracy"] == 1
    assert model.apply(("push", "V;PST"), best=1).startswith("pushed\t")
    assert model.apply(("push", "V;PST"), score=True) <= 0
    assert model.score(("push", "V;PST")) <= 1 and "<table" in model._repr_html_()
    with pytest.warns(UserWarning, match="FUT"):
        model.apply(("push", "V;FUT"))
    with pytest.raises(residuo.UnsupportedError, match="not a finite-state machine"):
        model.export("foma")


def test_many_words_get_the_commands_answers_in_order(devoicing):
    words = [f"{number:b}".replace("0", "V").replace("1", "D") for number in range(100_000)]
    Path("words.txt").write_text("\n".join(words))
    devoicing.save("m.json")
    printed = command("apply", "m.json", "words.txt").split()
    assert devoicing.apply_many(iter(words)) == devoicing.apply_many("words.txt") == printed


def test_reports_hold_the_commands_text_and_facts(devoicing):
    devoicing.save("m.json")
    for report, arguments in [
        (devoicing.show(), ["show", "m.json"]),
        (devoicing.evaluate(DEVOICING), ["eval", "m.json", DEVOICING]),
        (devoicing.summary, ["learn", "sosfia", DEVOICING]),
    ]:
        assert f"{report}\n" == command(*arguments)
        assert dict(report) == json.loads(command(*arguments, "--json"))


def test_a_report_spells_options_as_keywords():
    report = residuo.load("re:a*b").classify()
    assert f"{report}\n".replace(" k=", " -k ") == command("classify", "re:a*b")
    assert "sl k=2" in str(report)
    assert dict(report) == json.loads(command("classify", "re:a*b", "--json"))


def test_models_are_compared_composed_converted_and_sampled(devoicing):
    different = residuo.load("re:a*").compare(residuo.load("re:a+"))
    assert not different and different["word"] == "<eps>"
    assert devoicing.compose(devoicing).compare(devoicing)
    language = residuo.load("re:[ab]*a[ab]{3}")
    assert [len(language.convert(to).states) for to in ("dfa", "rfsa")] == [16, 5]
    assert all(language.apply_many(language.sample(20, seed=1)))
    assert residuo.learn("sosfia", devoicing.sample(characteristic=True)).compare(devoicing)


def test_a_notebook_gets_a_picture_or_else_a_table(devoicing):
    assert xml.fromstring(devoicing._repr_svg_()).tag.endswith("svg")
    assert devoicing._repr_html_() is None
    large = residuo.load("re:[<b]*<[<b]{7}").convert("dfa")
    assert large._repr_svg_() is None
    assert "256 states" in "".join(xml.fromstring(large._repr_html_()).itertext())
    assert str(devoicing.draw("m.svg", word="VD")) == Path("m.svg").read_text(encoding="utf-8")


def test_a_curve_has_the_commands_numbers(pairs):
    curve = residuo.curve(pairs, ["sosfia", ("fill", {"exact": True})], sizes=[5, 900], seed=3)
    learners = ["--learner", "sosfia", "--learner", "fill --exact"]
    assert curve.csv == command(
        "eval", "--curve", DEVOICING, *learners, "--sizes=5,900", "--seed=3"
    )
    assert curve.points[-1]["accuracy"] == 1.0 and "<svg" in curve._repr_svg_()


@pytest.mark.parametrize(
    ("call", "error", "phrase"),
    [
        (lambda: residuo.learn("fil", ["a"]), residuo.OptionError, "fil: no such learner"),
        (lambda: residuo.learn("fill", DEVOICING, k=2), residuo.OptionError, "^k: .*right_to_left"),
        (lambda: residuo.learn("sl", ["a"], k="2"), residuo.OptionError, "^k: give a whole"),
        (lambda: residuo.learn("sl", ["a"], k=-1), residuo.OptionError, "^k: give a whole"),
        (lambda: residuo.learn("sl", ["a"], k=0), residuo.OptionError, "^k: "),
        (lambda: residuo.learn(["a"], false_alarms=2), residuo.OptionError, "^false_alarms: "),
        (lambda: residuo.load("re:a").export("pdf"), residuo.OptionError, "^format: .* foma"),
        (lambda: residuo.load("re:a").apply("a", stric=True), residuo.OptionError, "^stric: "),
        (lambda: residuo.learn("sl", []), residuo.DataError, "no rows"),
        (lambda: residuo.learn("sl", [b"ab"]), TypeError, "a word is a string"),
        (lambda: residuo.load("re:a").apply(None), TypeError, "a word is a string"),
        (lambda: residuo.learn("missing.tsv"), FileNotFoundError, "missing.tsv"),
        (lambda: residuo.load(DEVOICING), residuo.ModelError, "devoicing.tsv"),
        (lambda: residuo.load("re:a").draw("m.png"), residuo.UnsupportedError, "SVG"),
        (
            lambda: residuo.load("re:[ab]*a[ab]{9}").convert(max_states=50),
            residuo.LimitError,
            "; max_states raises it",
        ),
    ],
)
def test_errors_have_classes_and_spell_options_as_python_does(call, error, phrase):
    with pytest.raises(error, match=phrase):
        call()


def test_pandas_missing_values_and_counts_are_not_words():
    words = residuo.learn("sl", pandas.Series(["ab", "ba", None], dtype="string"))
    assert words.alphabet == ["a", "b"]
    for normalize in (False, True):
        counts = pandas.Series(["a", "a", "b"]).value_counts(normalize=normalize)
        counted = residuo.learn("alergia", counts)
        assert counted.alphabet == ["a", "b"]
        assert counted.score("a") > counted.score("b")


def test_a_model_reads_a_frame_as_it_read_its_own():
    log = pandas.DataFrame({"order": [1, 1, 2, 2], "step": ["a", "b", "a", "b"]})
    model = residuo.learn("ktails", log, case_column="order", event_column="step")
    assert model.apply_many(log) == [True, True]


def test_an_empty_string_is_an_output_and_none_is_not_known():
    known = [("bad", "bat"), ("lid", "lit"), ("dal", "dal")]
    assert residuo.learn([*known, ("mal", "")]).apply("mal") == ""
    assert residuo.learn([*known, ("mal", None)]).apply("mal") == "mal"
