"""The speed of the learners for phonologists, in sorts of a million words."""

from __future__ import annotations

import random
from statistics import median

from accuracy.textbook import problems
from harness import Bench


def one_sort(bench: Bench) -> float:
    """The seconds that a sort takes."""
    return bench.sort_cost(bench.workload("lookup", "1e6")).seconds


def textbook_problems(bench: Bench) -> None:
    """Each problem once, with its own features."""
    unit = one_sort(bench)
    for learner, file, answer, targets in [
        ("rules", "pairs.tsv", "pairs.tsv", (1, 20)),
        ("paradigms", "paradigms.tsv", "gold_stems.tsv", (10, 200)),
        ("allophones", "words.txt", "words.txt", None),
    ]:
        sorts = []
        for path in problems(bench, answer):
            arguments = [learner, str(path / file), "--features", str(path / "features.tsv")]
            sorts.append(bench.cost([bench.residuo, "learn", *arguments], 1).seconds / unit)
        what = f"`{learner}`, a textbook problem"
        result = f"a median of {median(sorts):.1f} sorts, and at most {max(sorts):.0f}"
        if targets is None:
            bench.report(what, result)
        else:
            met = median(sorts) <= targets[0] and max(sorts) <= targets[1]
            bench.report(what, result, f"{targets[0]} and {targets[1]}", met)


def table(lexemes: int) -> list[str]:
    """Ten cells of each lexeme, with hiatus resolved, palatalisation and final devoicing."""
    draw = random.Random(lexemes)
    suffixes = ["", "a", "in", "ok", "ta", "mu", "is", "lor", "ed", "uni"]
    rows = ["\t".join(f"cell{number}" for number in range(len(suffixes)))]
    for _ in range(lexemes):
        stem = "".join(draw.choice(part) for part in ["ptkbdgmnsl", "aeiou"] * 3)
        stem = stem[: draw.choice([5, 5, 6])]
        forms = []
        for suffix in suffixes:
            is_hiatus = stem[-1] in "aeiou" and suffix.startswith(tuple("aeiou"))
            form = (stem + suffix[is_hiatus:]).replace("si", "ʃi")
            forms.append(form[:-1] + form[-1].translate(str.maketrans("bdg", "ptk")))
        rows.append("\t".join(forms))
    return rows


def large_tables(bench: Bench) -> None:
    """A generated table, and one ten times as long."""
    unit = one_sort(bench)
    for lexemes, target in [(1000, 200), (10_000, 2000)]:
        path = bench.write(f"paradigms_{lexemes}.tsv", table(lexemes))
        sorts = bench.cost([bench.residuo, "learn", path], 1).seconds / unit
        what = f"`paradigms`, {lexemes:,} lexemes by 10 cells"
        bench.report(what, f"{sorts:.0f} sorts", f"at most {target:,}", sorts <= target)


BENCHMARKS = [textbook_problems, large_tables]
