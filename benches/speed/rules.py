"""Typed rules beside foma, on their own export."""

import shlex
from pathlib import Path

from harness import Bench, Cost

FIVE = [
    "o -> u / _ [+voice -nasal] #",
    "n -> [αplace] / _ [-son αplace]",
    "0 -> i / C _ C #",
    "a -> e / _ C0 i",
    "[-son] -> [-voice] / _ #",
]
EIGHTEEN = [
    "t -> s / _ + i",
    "k -> c / _ [+syl -back]",
    "h -> 0 / V _ V",
    "V -> 0 / _ + V",
    "i -> j / _ V",
    "u -> w / _ V",
    "V[+high] -> [αback] / V[αback] C0 _  iterating from the left",
    "r -> l / _ C0 V r",
    "s -> z / V _ V",
    "[-son -cont] -> [+voice] / [+nasal] _",
    "e -> i / _ #",
    "l -> w / _ {C, #}",
    "0 -> e / # _ s [-son]",
    *FIVE,
]


def compiled(bench: Bench, name: str, rules: list[str]) -> tuple[Path, Path, Cost, Cost]:
    """A file of rules and foma's binary of it, with the costs of the export and of compiling it."""
    model = bench.write(f"{name}.rules", rules)
    script, binary = model.with_suffix(".xfst"), model.with_suffix(".foma")
    exporting = bench.time("export", model, "--format", "xfst")
    script.write_text(bench.run("export", model, "--format", "xfst"), encoding="utf-8")
    foma = [bench.need("foma"), "-q", "-l", str(script), "-e", f"save stack {binary}", "-s"]
    return model, binary, exporting, bench.cost([*foma], repeats=1)


def lookup(bench: Bench, binary: Path, words: Path) -> str:
    """The shell's line that runs a binary on these words."""
    command = shlex.join([bench.need("flookup"), "-i", "-x", str(binary)])
    return f"{command} < {shlex.quote(str(words))}"


def agreeing(bench: Bench, model: Path, binary: Path, words: Path) -> bool:
    """Whether foma gives each word just the model's output."""
    theirs = bench.scratch / "flookup.txt"
    bench.cost(f"{lookup(bench, binary, words)} > {shlex.quote(str(theirs))}", repeats=1)
    return theirs.read_text(encoding="utf-8").split() == bench.run("apply", model, words).split()


def five_rules(bench: Bench) -> None:
    words = bench.workload("lookup", "1e6")
    model, binary, _, _ = compiled(bench, "five", FIVE)
    peer, ours = bench.cost(lookup(bench, binary, words)), bench.time("apply", model, words)
    ratio, agrees = peer.seconds / ours.seconds, agreeing(bench, model, binary, words)
    result = f"{ours}; {ratio:.1f} times faster than `flookup` ({peer}); same outputs: {agrees}"
    bench.report(
        "`apply`, five typed rules, a million words", result, "5 times", ratio >= 5 and agrees
    )


def eighteen_rules(bench: Bench) -> None:
    model, binary, exporting, compiling = compiled(bench, "eighteen", EIGHTEEN)
    agrees = agreeing(bench, model, binary, bench.workload("lookup", "2e4"))
    result = f"{exporting}; foma compiles it in {compiling}; same outputs: {agrees}"
    bench.report("`export --format xfst`, 18 rules", result, "", agrees)


BENCHMARKS = [five_rules, eighteen_rules]
