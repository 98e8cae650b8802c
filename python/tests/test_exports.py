"""Exports of random machines with awkward symbols give the model's answers in the real tools."""

import itertools
import math
import random
import re
import subprocess
import xml.etree.ElementTree as xml
from pathlib import Path

import aalpy
import pytest
from conftest import need

import residuo

AWKWARD = ['"', "\\", "<x>", ":", "0", " ", "t͡ʃ", "øː", "?", "{y}", "&amp;", "ε", "/", "]"]
TRANSDUCERS = ["ostia", "right-to-left", "exceptions", "cascade", "rules", "mealy"]
ACCEPTORS = ["ktails", "rpni", "alergia", "sp", "reversed", "listed", "auto"]
SEEDS = range(4)


class Case:
    """A random model, with words to try it on."""

    def __init__(self, kind, seed):
        self.random = random.Random(f"{kind} {seed}")
        # Four seeds between them use every symbol.
        self.symbols = [*AWKWARD[seed::4], "a"]
        Path("inventory.txt").write_text("<x>\n{y}\n&amp;\n", encoding="utf-8")
        self.training = [self.word(5) for _ in range(25)] + [[s, "a", s] for s in self.symbols]
        self.training = [["a", *word, "a"] if " " in word else word for word in self.training]
        self.model = self.build(kind)
        short = (list(w) for n in range(3) for w in itertools.product(self.symbols, repeat=n))
        words = [*short, *self.training, *(self.word(7) for _ in range(60))]
        # A space at either end of a row is not part of the word.
        self.words = [word for word in words if "".join(word) == "".join(word).strip()]
        self.texts = ["".join(word) for word in self.words]
        self.answers = self.model.apply_many(self.texts)

    def word(self, longest):
        return self.random.choices(self.symbols, k=self.random.randint(0, longest))

    def learn(self, learner, data, **options):
        return residuo.learn(learner, data, inventory="inventory.txt", **options)

    def pairs(self, rewrite):
        return {"".join(word): "".join(rewrite(word)).strip() for word in self.training}

    def before_a(self, word):
        """Doubles one symbol, but only before a."""
        marked = self.symbols[0]
        following = [*word[1:], None]
        return [s * (1 + (s == marked and n == "a")) for s, n in zip(word, following, strict=False)]

    def build(self, kind):
        texts = ["".join(word) for word in self.training]
        match kind:
            case "ostia":
                return self.learn("ostia", self.pairs(lambda _: self.word(4)))
            case "right-to-left":
                return self.learn("fill", self.pairs(self.before_a), right_to_left=True)
            case "exceptions":
                noise = {text: "aaa" for text in texts[:3]}
                return self.learn("fill", self.pairs(self.before_a) | noise, structure="isl:1")
            case "cascade":
                return self.build("exceptions").compose(self.build("right-to-left"))
            case "rules":
                return self.learn("auto", self.pairs(self.before_a))
            case "mealy":
                turn = {self.symbols[0]: "a", "a": "aa"}
                pairs = self.pairs(lambda word: [turn.get(symbol, symbol) for symbol in word])
                return self.learn("fill", pairs, structure="isl:1")
            case "rpni":
                return self.learn("rpni", {text: len(text) % 3 > 0 for text in texts})
            case "reversed":
                return self.learn("sl", texts).convert("reverse")
            case "listed":
                return self.learn("ordered-birfsa", texts)
            case _:
                return self.learn(kind, texts)

    def expected_outputs(self):
        """What a lookup gives for each word: an acceptor writes the words that it accepts."""
        answers = zip(self.texts, self.answers, strict=True)
        return [{True: text, False: None}.get(answer, answer) for text, answer in answers]


def run(*command, lines=()):
    text = "".join(line + "\n" for line in lines)
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)


def the_outputs(printed, texts, parse):
    """The one output of each text, from lines of results that a blank line ends."""
    lines, outputs = (line for line in printed.split("\n")), []
    for text in texts:
        first = next(line for line in lines if line)
        found = {parse(text, line) for line in [first, *itertools.takewhile(bool, lines)]}
        assert len(found) == 1, (text, found)
        outputs.append(found.pop())
    return outputs


def looked_up(text, line):
    read, *rest = line.split("\t")
    assert read == text
    return None if any(cell.endswith("+?") for cell in rest) else rest[0]


def foma(model, texts, **options):
    need("foma", "flookup")
    model.export("foma", "m.att", **options)
    run("foma", "-q", "-e", "read att m.att", "-e", "save stack m.foma", "-s")
    return the_outputs(run("flookup", "-i", "m.foma", lines=texts).stdout, texts, looked_up)


def hfst(model, texts, **options):
    need("hfst-txt2fst", "hfst-fst2fst", "hfst-optimized-lookup")
    model.export("hfst", "m.att", **options)
    run("hfst-txt2fst", "m.att", "-o", "m.hfst")
    run("hfst-fst2fst", "-w", "m.hfst", "-o", "m.hfstol")
    printed = run("hfst-optimized-lookup", "m.hfstol", lines=texts).stdout
    return the_outputs(printed, texts, looked_up)


def openfst(model, words):
    """The output and weight of each word, by composing an acceptor of them all with the export."""
    need("fstcompile", "fstcompose", "fstprint", "fstarcsort")
    model.export("openfst", "m.att")
    tabs = "--fst_field_separator=\t"
    run("fstcompile", tabs, "--isymbols=m.att.isyms", "--osymbols=m.att.osyms", "m.att", "m.fst")
    # Each path first reads the number of its word, and then writes the word's symbols.
    table = Path("m.att.isyms").read_text(encoding="utf-8").split("\n")[:-1]
    numbers = dict(line.split("\t") for line in table)
    lines, states = [], itertools.count(1)
    for position, word in enumerate(words):
        state = next(states)
        lines.append(f"0 {state} {position + 1} 0")
        for symbol in word:
            source, state = state, next(states)
            lines.append(f"{source} {state} 0 {numbers[symbol]}")
        lines.append(str(state))
    run("fstcompile", "-", "words.fst", lines=lines)
    run("fstarcsort", "m.fst", "sorted.fst")
    run("fstcompose", "words.fst", "sorted.fst", "both.fst")
    rows = [line.split("\t") for line in run("fstprint", "both.fst").stdout.splitlines()]
    names = {number: name for name, number in numbers.items()} | {"0": ""}
    results, pending = [set() for _ in words], [(row[0], 0, "", 0.0) for row in rows[:1]]
    by_source = {}
    for row in rows:
        by_source.setdefault(row[0], []).append(row)
    while pending:
        state, position, written, weight = pending.pop()
        for row in by_source.get(state, []):
            total = weight + (float(row[-1]) if len(row) in (2, 5) else 0.0)
            if len(row) <= 2:
                results[position - 1].add((written, total))
            else:
                pending.append((row[1], position + int(row[2]), written + names[row[3]], total))
    assert all(len(found) <= 1 for found in results)
    return [found.pop() if found else (None, None) for found in results]


every_case = pytest.mark.parametrize("kind", TRANSDUCERS + ACCEPTORS)
every_seed = pytest.mark.parametrize("seed", SEEDS)


@every_case
@every_seed
@pytest.mark.parametrize("lookup", [foma, hfst])
def test_lookup_gives_the_models_answers(lookup, kind, seed):
    case = Case(kind, seed)
    assert lookup(case.model, case.texts) == case.expected_outputs()


@every_seed
@pytest.mark.parametrize("kind", TRANSDUCERS)
def test_foma_and_hfst_copy_the_unknown_symbols_that_the_model_copies(kind, seed):
    need("hfst-lookup")
    case = Case(kind, seed)
    texts = [f"{before}ж{after}" for before, after in itertools.pairwise(case.texts)]
    answers = case.model.apply_many(texts)
    assert foma(case.model, texts) == answers
    hfst(case.model, [])
    printed = run("hfst-lookup", "-q", "m.hfstol", lines=texts).stdout
    assert the_outputs(printed, texts, looked_up) == answers


@every_case
@every_seed
def test_openfst_gives_the_models_answers(kind, seed):
    case = Case(kind, seed)
    assert [output for output, _ in openfst(case.model, case.words)] == case.expected_outputs()


@every_seed
@pytest.mark.parametrize("kind", [*ACCEPTORS, "mealy"])
def test_aalpy_gives_the_models_answers(kind, seed):
    case = Case(kind, seed)
    if kind == "mealy" and "/" in case.symbols:
        with pytest.raises(residuo.UnsupportedError, match="a slash"):
            case.model.export("aalpy")
        return
    case.model.export("aalpy", "m.dot")
    machine = aalpy.load_automaton_from_file("m.dot", "mealy" if kind == "mealy" else "dfa")
    for word, answer in zip(case.words, case.answers, strict=True):
        machine.reset_to_initial()
        outputs = [machine.step(int(symbol) if symbol == "0" else symbol) for symbol in word]
        if kind == "mealy":
            assert "".join(map(str, outputs)) == answer
        else:
            assert machine.current_state.is_accepting == answer


@every_seed
@pytest.mark.parametrize("kind", ACCEPTORS)
@pytest.mark.filterwarnings("error")
def test_pythons_re_gives_the_models_answers(kind, seed):
    case = Case(kind, seed)
    pattern = re.compile(case.model.export("regex").strip())
    assert [bool(pattern.fullmatch(text)) for text in case.texts] == case.answers


@every_seed
def test_graphviz_shows_each_symbol_as_it_is(seed):
    need("dot")
    case = Case("sp", seed)
    case.model.export("dot", "m.dot")
    shown = xml.fromstring(run("dot", "-Tsvg", "m.dot").stdout).findall(".//{*}text")
    assert {text.text for text in shown} >= {name.replace(" ", "␣") for name in case.symbols}


@every_case
@every_seed
def test_states_and_arcs_give_the_models_answers(kind, seed):
    case = Case(kind, seed)
    model, is_acceptor = case.model, kind in ACCEPTORS
    for word, answer in zip(case.words, case.answers, strict=True):
        paths = {(state.number, state.opening) for state in model.states if state.initial}
        for symbol in word:
            arcs = [arc for arc in model.arcs if arc.input == symbol]
            paths = {
                (a.target, out + a.output) for at, out in paths for a in arcs if a.source == at
            }
        ends = [(model.states[at], out) for at, out in paths if model.states[at].final]
        outputs = ["".join(out + state.ending) for state, out in ends]
        if is_acceptor:
            assert bool(outputs) == answer
        else:
            assert outputs == ([] if answer is None else [answer])


def test_weights_are_the_negative_logarithms_of_the_training_frequencies():
    model = residuo.learn("alergia", {"ab": 300, "ac": 100})
    (_, often), (_, seldom) = openfst(model, ["ab", "ac"])
    assert (math.exp(-often), math.exp(-seldom)) == pytest.approx((0.75, 0.25), abs=1e-4)
    assert hfst(model, ["ab", "a"]) == ["ab", None]


@pytest.mark.parametrize("lookup", [foma, hfst])
def test_symbols_that_would_run_together_are_refused_unless_separators_stay(lookup):
    pairs = {"t s": "t t s", "ts": "s", "s ts t": "s s t t", "t": "t t", "s": "s"}
    model = residuo.learn("fill", pairs, structure="isl:1", symbols="space")
    with pytest.raises(residuo.UnsupportedError, match="ts where the model reads t then s"):
        lookup(model, [])
    assert not Path("m.att").exists()
    texts = [" ".join(word) for word in itertools.product(["t", "s", "ts"], repeat=3)]
    assert lookup(model, texts, keep_separators=True) == model.apply_many(texts)


def test_a_symbol_that_is_only_written_misleads_only_foma():
    pairs = {"ts": "t s", "c": "ts", "sct": "s ts t", "t": "t"}
    options = {"input_symbols": "chars", "output_symbols": "space"}
    model = residuo.learn("fill", pairs, structure="isl:1", **options)
    assert hfst(model, ["ts", "c"], keep_separators=True) == ["t s", "ts"]
    with pytest.raises(residuo.UnsupportedError, match="longest match"):
        model.export("foma")


@pytest.mark.parametrize("lookup", [foma, hfst])
def test_a_longer_symbol_is_harmless_if_the_model_reads_it_too(lookup):
    Path("inventory.txt").write_text("ts\n")
    pairs = {"t": "t", "s": "s", "ts": "c", "sts": "sc", "st": "st"}
    model = residuo.learn("fill", pairs, structure="isl:1", inventory="inventory.txt")
    assert lookup(model, ["tts", "tss"]) == ["tc", "cs"]


@pytest.mark.parametrize("lookup", [foma, hfst])
def test_a_symbol_that_no_word_may_hold_is_not_read_as_its_parts(lookup):
    Path("inventory.txt").write_text("ts\n")
    labels = {"": True, "t": True, "s": True, "st": True, "ts": False}
    model = residuo.learn("rpni", labels, inventory="inventory.txt")
    assert "ts" not in {arc.input for arc in model.arcs}
    assert lookup(model, ["ts", "st"]) == [None, "st"]


def test_a_lone_combining_mark_is_refused_only_for_foma():
    model = residuo.learn("sl", ["q́", "q́q"], symbols="codepoints")
    assert hfst(model, ["q́q", "q"]) == ["q́q", "q"]
    with pytest.raises(residuo.UnsupportedError, match="combining mark"):
        model.export("foma")


@pytest.mark.parametrize(("lookup", "most"), [(foma, 495), (hfst, 110)])
def test_the_longest_symbol_allowed_loads(lookup, most):
    longest = "x" * most
    model = residuo.learn("alergia", [[longest, "a"], ["a"]] * 50)
    assert lookup(model, [longest + "a"]) == [longest + "a"]
    with pytest.raises(residuo.UnsupportedError, match=f"longer than {most} bytes"):
        lookup(residuo.learn("sl", [[longest + "x", "a"]]), [])


@pytest.mark.parametrize(
    ("pattern", "outputs"), [("re:", ["", None]), (r"re:a[^\s\S]", [None] * 2)]
)
def test_the_smallest_languages_load(pattern, outputs):
    model = residuo.load(pattern, alphabet=["a"])
    assert foma(model, ["", "a"]) == hfst(model, ["", "a"]) == outputs
    assert openfst(model, [""])[0][0] == outputs[0]


def test_graphviz_lays_out_a_picture_unless_it_is_told_not_to():
    need("dot")
    model = Case("cascade", 0).model
    for options, layout in ({}, "graphviz"), ({"no_graphviz": True}, "built-in"):
        diagrams = xml.fromstring(model.draw(**options).svg).findall("{*}g")
        assert [diagram.get("data-layout") for diagram in diagrams] == [layout] * 2
