"""Weighted models and Mealy machines, in Python and in the tools that load their exports."""

import math
import subprocess
from pathlib import Path

import aalpy
import pytest
from conftest import need

import residuo

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
WORDS = ["ceause", "gesan", "quixel", "chimo", "bolina", "hhx", "eaueau", "tiʃa"]


def run(*command, given=b""):
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


@pytest.fixture
def ngrams():
    return residuo.learn("pair-ngram", EXAMPLES / "spelling.tsv")


def test_a_weighted_model_ranks_scores_and_explains():
    model = residuo.learn("weighted", EXAMPLES / "spelling.tsv")
    first, probability, *others = model.apply("ceause", best=2).split("\t")
    assert first == model.apply("ceause") == "s o z"
    assert len(others) == 2
    assert math.exp(model.score("ceause")) == pytest.approx(float(probability), abs=0.001)
    assert model.explain("ceause").startswith("c → s, ")
    assert model.evaluate({"ceause": "s o s"})["symbol_error_rate"] == pytest.approx(1 / 3)
    with pytest.warns(UserWarning, match="no training input has 7"):
        assert model.apply("ta7") == "t a 7"


@pytest.mark.filterwarnings("ignore:guessed")
def test_the_shortest_path_in_openfst_is_the_answer(ngrams):
    need("fstcompile", "fstcompose", "fstshortestpath", "fsttopsort", "fstprint")
    ngrams.export("openfst", "m.att")
    tables = ["--isymbols=m.att.isyms", "--osymbols=m.att.isyms"]
    compiled = run("fstcompile", "--fst_field_separator=\t", *tables, "m.att")
    Path("m.fst").write_bytes(run("fstarcsort", given=compiled))
    for word in WORDS:
        arcs = "".join(f"{at} {at + 1} {it} {it}\n" for at, it in enumerate(word))
        path = run("fstcompile", *tables, given=f"{arcs}{len(word)}\n".encode())
        for command in [["fstcompose", "-", "m.fst"], ["fstshortestpath"], ["fsttopsort"]]:
            path = run(*command, given=path)
        rows = [
            row.split("\t") for row in run("fstprint", *tables, given=path).decode().split("\n")
        ]
        written = [row[3] for row in rows if len(row) > 3 and row[3] != "@0@"]
        assert " ".join(written) == ngrams.apply(word)


@pytest.mark.filterwarnings("ignore:guessed")
@pytest.mark.parametrize("keep_separators", [False, True])
def test_the_best_path_in_hfst_is_the_answer(ngrams, keep_separators):
    need("hfst-txt2fst", "hfst-strings2fst", "hfst-compose", "hfst-fst2strings")
    ngrams.export("hfst", "m.att", keep_separators=keep_separators)
    run("hfst-txt2fst", "m.att", "-o", "m.hfst")
    for word in WORDS:
        both = run(
            "hfst-compose", "-2", "m.hfst", given=run("hfst-strings2fst", given=word.encode())
        )
        written = run("hfst-fst2strings", "-N", "1", given=both).decode().strip("\n").split(":")[-1]
        answer = ngrams.apply(word)
        assert written == (answer if keep_separators else answer.replace(" ", ""))


def test_aalpy_runs_a_mealy_machine():
    model = residuo.learn("mealy", EXAMPLES / "protocol.tsv")
    model.export("aalpy", "m.dot")
    loaded = aalpy.load_automaton_from_file("m.dot", "mealy")
    inputs = ["read", "login", "lock", "read", "login", "read", "logout", "logout"]
    wanted = ["denied", "ok", "ok", "denied", "ok", "data", "ok", "error"]
    assert loaded.execute_sequence(loaded.initial_state, inputs) == model.apply(inputs) == wanted
    assert len(loaded.states) == 3
