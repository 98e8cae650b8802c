"""The speed of `auto` on pairs, and of applying its rules."""

from __future__ import annotations

from harness import Bench

LEARNLIB_SECONDS = 2.3
"""A recorded figure for LearnLib's OSTIA on 10,000 `devoicing` pairs; it is not run here."""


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


BENCHMARKS = [learning, no_structure, applying]
