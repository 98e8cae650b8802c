"""The speed of `auto` on pairs, and of applying its rules."""

from __future__ import annotations

import shlex

from harness import Bench

LEARNLIB_SECONDS = 2.3
"""A recorded figure for LearnLib's OSTIA on 10,000 `devoicing` pairs; it is not run here."""

FIVE_RULES = [
    "n -> [alpha place] / _ [-son alpha place]",
    "0 -> i / C _ C #",
    "a -> e / _ C0 i",
    "o -> u / _ [+voice -nasal] #",
    "[-son] -> [-voice] / _ #",
]


def learning(bench: Bench) -> None:
    """The whole search, with its held-out trial, from ten thousand pairs to a million."""
    for name in ["devoicing", "harmony"]:
        small, medium, large = (
            bench.time("learn", bench.workload(name, n)) for n in ["1e4", "1e5", "1e6"]
        )
        target = f"at most {LEARNLIB_SECONDS} s (recorded for LearnLib's OSTIA on `devoicing`)"
        bench.report(
            f"`auto`, 10,000 `{name}` pairs", str(small), target, small.seconds <= LEARNLIB_SECONDS
        )
        growth = large.seconds / medium.seconds
        result = f"{large}, {growth:.1f} times the time for 100,000"
        bench.report(f"`auto`, 1,000,000 `{name}` pairs", result, "at most 15 times", growth <= 15)


def no_structure(bench: Bench) -> None:
    """Unrelated words on the two sides."""
    words = bench.workload("lookup", "2e4").read_text().splitlines()
    rows = ["\t".join(pair) for pair in zip(words[::2], words[1::2], strict=True)]
    cost = bench.time("learn", bench.write("unrelated.tsv", ["input\toutput", *rows]))
    bench.report("`auto`, 10,000 pairs of unrelated words", str(cost))


def applying(bench: Bench) -> None:
    """A million words through the learned rules."""
    words, model = bench.workload("lookup", "1e6"), bench.scratch / "rules.json"
    for name in ["devoicing", "harmony"]:
        bench.run("learn", bench.workload(name, "1e4"), "-o", model)
        bench.report(
            f"`apply`, `{name}` rules, 1,000,000 words", str(bench.time("apply", model, words))
        )


def typed_rules(bench: Bench) -> None:
    """A million words through five typed rules, and through foma's transducer for them."""
    words, rules = bench.workload("lookup", "1e6"), bench.write("five.rules", FIVE_RULES)
    script, binary = bench.scratch / "five.xfst", bench.scratch / "five.foma"
    bench.run("export", rules, "--format", "xfst", "-o", script)
    compiling = ["-l", str(script), "-e", f"save stack {binary}", "-s"]
    bench.cost([bench.need("foma"), *compiling], repeats=1)
    lookup = shlex.join([bench.need("flookup"), "-i", "-x", str(binary)])
    peer = bench.cost(f"{lookup} < {shlex.quote(str(words))}")
    ours = bench.time("apply", rules, words)
    ratio = peer.seconds / ours.seconds
    result = f"{ours}; {ratio:.1f} times faster than `flookup` ({peer})"
    bench.report("`apply`, five typed rules, 1,000,000 words", result, "5 times", ratio >= 5)


BENCHMARKS = [learning, no_structure, applying, typed_rules]
