"""`pair-ngram` and `weighted` beside Phonetisaurus, with the settings of its Python package."""

from __future__ import annotations

import gzip
import importlib.util
import platform
import shlex
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from unicodedata import normalize

from harness import Bench, Cost, Skipped

SIDES = ["phonetisaurus", "pair-ngram", "weighted"]


@dataclass
class Outcome:
    """One tool on one data set."""

    learning: Cost
    applying: Cost
    errors: float


def phonetisaurus_shell() -> str:
    """What lets a shell run the programs in the package."""
    spec = importlib.util.find_spec("phonetisaurus")
    if spec is None or spec.origin is None:
        raise Skipped("needs the Python package phonetisaurus")
    programs, libraries = (
        shlex.quote(str(Path(spec.origin).parent / kind / platform.machine()))
        for kind in ["bin", "lib"]
    )
    return f"export PATH={programs}:$PATH LD_LIBRARY_PATH={libraries}"


def commands(bench: Bench, side: str) -> tuple[str, str]:
    """The lines that learn from train.tsv and answer words.txt, in the scratch folder."""
    enter = f"cd {shlex.quote(str(bench.scratch))}"
    if side != "phonetisaurus":
        residuo = f"{enter} && {shlex.quote(str(bench.residuo))}"
        return (
            f"{residuo} learn {side} train.tsv -o g2p.json 2>/dev/null",
            f"{residuo} apply g2p.json words.txt 2>/dev/null",
        )
    enter += f" && {phonetisaurus_shell()}"
    return (
        f"{enter} && {{ phonetisaurus-align --input=train.tsv --ofile=g2p.corpus --seq1_del=false"
        " --seq2_del=true --seq1_max=2 --seq2_max=2 --grow=false"
        " && estimate-ngram -o 8 -t g2p.corpus -wl g2p.arpa"
        " && phonetisaurus-arpa2wfst --lm=g2p.arpa --ofile=g2p.fst; } 2>/dev/null",
        f"{enter} && phonetisaurus-g2pfst --model=g2p.fst --wordlist=words.txt 2>/dev/null",
    )


def contest(bench: Bench, train: list[str], test: list[str]) -> dict[str, Outcome]:
    """A word is right if it gets any of its listed outputs."""
    right: dict[str, set[str]] = {}
    # Phonetisaurus cannot take a space as a letter.
    train, test = ([without_spaces(row) for row in rows] for rows in [train, test])
    for word, output in (row.split("\t") for row in test):
        right.setdefault(word, set()).add(output)
    bench.write("train.tsv", train)
    bench.write("words.txt", list(right))
    outcomes = {}
    for side in SIDES:
        learn, apply = commands(bench, side)
        learning, applying = bench.cost(learn, repeats=1), bench.cost(apply)
        printed = subprocess.run(["bash", "-c", apply], stdout=subprocess.PIPE, check=True).stdout
        answers = [line.split("\t")[-1] for line in printed.decode().splitlines()]
        wrong = (answer not in right[word] for word, answer in zip(right, answers, strict=True))
        outcomes[side] = Outcome(learning, applying, mean(wrong))
    return outcomes


def without_spaces(row: str) -> str:
    word, output = normalize("NFC", row).split("\t")
    return word.replace(" ", "~") + "\t" + output


def report(bench: Bench, data: str, outcomes: dict[str, Outcome]) -> None:
    peer, ngrams, networks = (outcomes[side] for side in SIDES)
    for job, own, other in [
        ("learning", ngrams.learning, peer.learning),
        ("applying", ngrams.applying, peer.applying),
    ]:
        ratio = other.seconds / own.seconds
        bench.report(
            f"`pair-ngram`, {job}, {data}",
            f"{own}; {ratio:.1f} times as fast as Phonetisaurus ({other})",
            "10 times, less memory",
            ratio >= 10 and own.megabytes < other.megabytes,
        )
    bench.report(
        f"`weighted`, learning, {data}",
        f"{networks.learning}; applying takes {networks.applying}",
        "no slower",
        networks.learning.seconds <= peer.learning.seconds,
    )
    errors = ", ".join(f"{side} {outcomes[side].errors:.1%}" for side in SIDES)
    bench.report(f"Word errors, {data}", errors, "no more", ngrams.errors <= peer.errors)


def medium_sets(bench: Bench) -> None:
    found = []
    for train in sorted(bench.data("spelling-to-sound/medium").glob("*_train.tsv")):
        name = train.stem.removesuffix("_train")
        files = [train, train.with_name(f"{name}_dev.tsv")]
        found.append(contest(bench, *(it.read_text("utf-8").splitlines() for it in files)))
        report(bench, name, found[-1])
    peer, ngrams, networks = (mean(it[side].errors for it in found) for side in SIDES)
    bench.report(
        "Word errors, all the medium sets",
        f"Phonetisaurus {peer:.1%}, `pair-ngram` {ngrams:.1%}, `weighted` {networks:.1%}",
        "no more, and a third fewer",
        ngrams <= peer and networks <= peer * 2 / 3,
    )


def cmudict(bench: Bench) -> None:
    """A tenth of the words, chosen by a checksum, are held out."""
    packed = bench.data("spelling-to-sound/cmudict.tsv.gz").read_bytes()
    train: list[str] = []
    test: list[str] = []
    for row in gzip.decompress(packed).decode().splitlines():
        (train if zlib.crc32(row.split("\t")[0].encode()) % 10 else test).append(row)
    report(bench, "CMUdict", contest(bench, train, test))


BENCHMARKS = [medium_sets, cmudict]
