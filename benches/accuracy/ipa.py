"""How the built-in features compare with another table's."""

from __future__ import annotations

import csv
import unicodedata

from harness import Bench

MAJOR_CLASSES = {"syl": "syl", "son": "son", "cons": "cons"}
MANNERS = {"cont": "cont", "nas": "nasal", "lat": "lateral", "voi": "voice"}
"""PanPhon's name for each feature, with the built-in one."""


def panphon(bench: Bench) -> None:
    """The share of PanPhon's base segments for which a whole group of features agrees."""
    with bench.data("panphon-features/ipa_bases.csv").open(encoding="utf-8") as file:
        # Tone letters, which are no segments, have no value for any of these.
        rows = [row for row in csv.DictReader(file) if row["syl"] != "0"]
    symbols = [unicodedata.normalize("NFC", row["ipa"]) for row in rows]
    built_in = bench.facts("features", *symbols)
    for what, names in [("the major classes", MAJOR_CLASSES), ("manner and voice", MANNERS)]:
        others = [
            symbol
            for symbol, row in zip(symbols, rows, strict=True)
            if any(row[theirs] != built_in[symbol][ours] for theirs, ours in names.items())
        ]
        share = 1 - len(others) / len(rows)
        is_major = names is MAJOR_CLASSES
        bench.report(
            f"Built-in features against PanPhon's, {what} ({', '.join(names.values())})",
            f"{share:.1%} of {len(rows)} base segments; differing: {' '.join(others) or 'none'}",
            "98%" if is_major else "",
            share >= 0.98 or not is_major,
        )


BENCHMARKS = [panphon]
