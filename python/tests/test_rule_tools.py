"""Working with rules, and their scripts in the real foma and HFST."""

import itertools
import os
import random
import subprocess
from pathlib import Path

import pytest
from conftest import need

import residuo

SYMBOLS = ["p", "t", "d", "k", "n", "s", "a", "i", "u", "+"]
CLASSES = ["C", "V", "[-son]", "[+high]", "{t, k}", "not {a, t}", "any", *SYMBOLS[:-1]]
CHANGES = [
    "[-son] -> [+voice]",
    "V -> [-high]",
    "C -> 0",
    "V -> i",
    "t -> s, a -> u",
    "k -> k a",
    "0 -> i",
    "0 -> n a",
    "C C -> s",
    "V V -> a",
    "t a -> 0",
    "{t, k, p}₁ {a, i}₂ -> {a, i}₂ {t, k, p}₁",
]
WHOLE_RULES = [
    "n -> [αplace] / _ [-son αplace]",
    "V -> [αback] / [αback] … _  on the tier V, iterating from the left",
    "[-son] -> [αvoice] / _ [-son αvoice]  iterating from the right",
    "V -> e / _ C0 σ #",
    "0 -> ˈ / . _ σ[+heavy] σ #",
    "0 -> {t, k, p}₁ {a, i}₂ / # _ {t, k, p}₁ {a, i}₂",
    "C₁ -> 0 / _ C₁",
]
SWEEPS = ["", "", "iterating from the left", "iterating from the right"]
FILES = int(os.environ.get("RESIDUO_RANDOM_FILES", 40))


def rules(text, **options):
    Path("test.rules").write_text(text, encoding="utf-8")
    return residuo.load("test.rules", **options)


def random_side(rng):
    """The elements of one side of an environment, from the target outwards."""
    others = ["C0", "(V)", "+", ".", "{C C, V}", "…"]
    side = [rng.choice(CLASSES if rng.random() < 0.7 else others) for _ in range(rng.randint(0, 2))]
    return side + ["#"] * (rng.random() < 0.2)


def random_rule(rng):
    if rng.random() < 0.2:
        return rng.choice(WHOLE_RULES)
    inserts = rng.random() < 0.2
    changes = [change for change in CHANGES if change.startswith("0") == inserts]
    clauses = []
    for _ in range(rng.choice([1, 1, 2])):
        environments = [
            " ".join([*reversed(random_side(rng)), "_", *random_side(rng)])
            for _ in range(rng.choice([1, 1, 1, 2]))
        ]
        clauses.append(f"{rng.choice(changes)} / {' and '.join(environments)}")
    manner = [rng.choice(SWEEPS), "optional 40%" * (rng.random() < 0.15)]
    return "; ".join(clauses) + "  " + ", ".join(filter(None, manner))


def run(*command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    return done.stdout


def in_tool(tool, model, words, **options):
    """The set of outputs that the tool gives each word."""
    model.export("xfst", "test.xfst", **options)
    if tool == "foma":
        need("foma", "flookup")
        run("foma", "-q", "-l", "test.xfst", "-e", "save stack test.bin", "-s")
        lookup = ["flookup", "-i", "test.bin"]
    else:
        need("hfst-xfst", "hfst-lookup")
        run("hfst-xfst", "-q", text="source test.xfst\nsave stack test.bin\n")
        lookup = ["hfst-lookup", "-q", "test.bin"]
    found = {word: set() for word in words}
    for line in filter(None, run(*lookup, text="".join(w + "\n" for w in found)).split("\n")):
        word, output = line.split("\t")[:2]
        found[word].add(output)
    return found


def differences(found, expected):
    return [
        (word, found[word], expected[word]) for word in expected if found[word] != expected[word]
    ]


def variants(model, words):
    lines = model.apply_many(words, best=100_000)
    cells = ({"" if it == "<eps>" else it for it in line.split("\t")[::2]} for line in lines)
    return dict(zip(words, cells, strict=True))


@pytest.mark.parametrize(
    ("tool", "seed"),
    [*(("foma", seed) for seed in range(FILES)), *(("hfst", seed) for seed in range(FILES // 8))],
)
def test_a_script_of_random_rules_gives_the_models_answers(tool, seed):
    rng = random.Random(f"{tool} {seed}")
    text = "\n".join(random_rule(rng) for _ in range(rng.randint(1, 3)))
    # The tools take seconds over the whole chart, so most files have a small table instead.
    model = rules(text, features=None if seed % 8 == 0 else "examples/veluna.features.tsv")
    words = ["".join(rng.choices(SYMBOLS, k=rng.randint(1, 6))) for _ in range(300)]
    words += ["".join(word) for word in itertools.product("tka", repeat=4)] + ["aɣŋøt", "taЖki"]
    assert differences(in_tool(tool, model, words), variants(model, words)) == [], text


@pytest.mark.parametrize("tool", ["foma", "hfst"])
def test_a_script_takes_awkward_symbols_and_exceptions(tool):
    symbols = ["0", "?", "%", '"', "\\", "|", "Rule1", "<#>", "ε", "t͡ʃ", "a"]
    rng = random.Random(1)
    words = [[*rng.choices(symbols, k=3), "a"] for _ in range(200)]
    pairs = {" ".join(w): " ".join("?" if s == "0" else s for s in w) for w in words}
    pairs["a 0 a 0 a"] = "% %"
    model = residuo.learn("auto", pairs, symbols="space")
    assert model.kind == "rules" and "Exceptions" in model.export("xfst", keep_separators=True)
    found = in_tool(tool, model, pairs, keep_separators=True)
    assert found == {word: {output} for word, output in pairs.items()}


def test_rules_are_judged_derived_and_undone():
    model = rules("e -> i / _ #\nt -> s / _ i\n[-son] -> [-voice] / _ #")
    assert model.apply_many(["abʲ", "ate"]) == ["apʲ", "asi"]
    facts = model.evaluate([("ate", "asi"), ("tid", "tit")])
    assert facts["rules"][1]["wrong"]["words"] == ["tid"]
    assert [ordering["kind"] for ordering in facts["orderings"]] == ["feeding"]
    assert model.derive("ate")["derivations"][0]["steps"] == ["ati", "asi", None]
    assert str(model.derive(["ate"], markup="latex")).startswith("\\begin{tabular}")
    assert model.underlying("rat") == ["rat", "rad"]
    assert model.underlying_many(["asi", "rat"], lexicon=["ate", "rad"]) == [["ate"], ["rad"]]
    assert model.underlying("asi", most=1).more
    with pytest.raises(residuo.UnsupportedError, match="needs rules"):
        residuo.load("re:a").derive("a")


def test_the_built_in_features_are_listed():
    assert residuo.features("bʲ")["bʲ"]["voice"] == "+"
    assert residuo.features(["y"], americanist=True)["y"]["syl"] == "-"
    with pytest.raises(residuo.DataError, match="not Ж"):
        residuo.features("aЖ")
