"""Random rules, compiled by foma and HFST, give the tools' answers or are rightly refused."""

import random
import re
from pathlib import Path

import pytest
from conftest import need
from test_exports import run

import residuo

NAMED = ["a", "b", "c", '"ts"', '"+N"']
TEXT = ["a", "b", "c", "a", "b", "c", "ts", "+N", "t", "x", "é", "ː", " "]
FLAGS = ["P.F.x", "P.F.y", "U.F.x", "U.F.y", "R.F.x", "R.F", "D.F", "D.F.y", "C.F", "U.G.x"]


def replace_rule(rng):
    def context():
        symbol = rng.choice(NAMED)
        return rng.choice(["", symbol, f"{symbol} ?*", f"?* {symbol}", "?", f"\\{symbol}"])

    one, two, three = rng.choices(NAMED, k=3)
    target = rng.choice([one, one, f"{one} {two}", "?", f"{one}+"])
    change = rng.choice([three, "0", f"{three} {two}", "x"])
    arrow = rng.choice(["->", "->", "@->", "@->", "(->)"])
    return f"[{target} {arrow} {change} || {context()} _ {context()} {rng.choice(['', '.#.'])}]"


def random_expression(rng):
    if rng.random() < 0.2:
        arcs = (f"{symbol}:{rng.choice(NAMED)}" for symbol in "abc")
        paths = (f'"@{rng.choice(FLAGS)}@" {arc} "@{rng.choice(FLAGS)}@"' for arc in arcs)
        return f"[{' | '.join(paths)}]*"
    return " .o. ".join(replace_rule(rng) for _ in range(rng.randint(1, 2)))


def foma(expression):
    """Compiles an expression into m.att, and gives the command that looks words up in it."""
    need("foma", "flookup")
    run("foma", "-q", "-e", f"regex {expression};", "-e", "write att m.att", "-s")
    run("foma", "-q", "-e", "read att m.att", "-e", "save stack m.foma", "-s")
    return "flookup", "-i", "m.foma"


def hfst(expression):
    need("hfst-regexp2fst", "hfst-fst2txt", "hfst-txt2fst", "hfst-lookup")
    run("hfst-regexp2fst", "-o", "rule.hfst", lines=[f"[{expression}]::0.5"])
    run("hfst-fst2txt", "rule.hfst", "-o", "m.att")
    run("hfst-txt2fst", "m.att", "-o", "m.hfst")
    return "hfst-lookup", "-q", "m.hfst"


def all_outputs(lookup, texts):
    found = {text: set() for text in texts}
    for line in run(*lookup, lines=texts).stdout.split("\n"):
        text, *cells = line.split("\t")
        if cells and not cells[0].endswith("+?"):
            found[text].add(cells[0])
    return [found[text] for text in texts]


@pytest.mark.parametrize("compile_with", [foma, hfst])
def test_random_rules_give_the_tools_answers(compile_with):
    loaded = refused = 0
    for seed in range(60):
        rng = random.Random(seed)
        expression = random_expression(rng)
        lookup = compile_with(expression)
        try:
            model = residuo.load("m.att")
        except residuo.ResiduoError as error:
            cause = re.search("gives (.*) more than one output", str(error))
            assert cause, expression
            assert cause[1] == "some input" or len(all_outputs(lookup, [cause[1]])[0]) > 1
            refused += 1
            continue
        pools = ["abc", TEXT] * 40
        texts = ["".join(rng.choices(pool, k=rng.randint(1, 6))).strip() or "a" for pool in pools]
        answers = zip(texts, model.apply_many(texts), strict=True)
        outputs = [{True: text, False: None}.get(answer, answer) for text, answer in answers]
        assert [{output} - {None} for output in outputs] == all_outputs(lookup, texts), expression
        loaded += 1
    assert loaded > refused > 0


def test_what_fstprint_writes_is_read_as_openfst_reads_it():
    need("fstcompile", "fstprint")
    run("fstcompile", "-", "m.fst", lines=["0 1 1 2", "1 2 0 3", "2 3 2 0", "3"])
    Path("m.att").write_text(run("fstprint", "m.fst").stdout)
    with pytest.raises(residuo.ResiduoError, match="the label 0 is epsilon to OpenFst"):
        residuo.load("m.att")
    assert residuo.load("m.att", dialect="openfst").apply_many(["12", "102"]) == ["23", None]
