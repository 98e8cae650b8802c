"""Exact match on the development sets of MRL 2022 and of SIGMORPHON 2022 and 2023."""

from pathlib import Path
from statistics import mean

from harness import Bench


def learn(bench: Bench, training: Path) -> Path:
    model = bench.scratch / "morph.json"
    bench.run("learn", "morph", training, "-o", model)
    return model


def accuracy(bench: Bench, model: Path, test: Path) -> float:
    return 100 * float(bench.facts("eval", model, test)["accuracy"])


def report(bench: Bench, what: str, scores: dict[str, float], target: float | None) -> None:
    average = mean(scores.values())
    each = ", ".join(f"{name} {score:.1f}" for name, score in scores.items())
    wanted = "" if target is None else f"at least {target}"
    bench.report(what, f"{average:.1f} ({each})", wanted, target is None or average >= target)


def trained_on_own_files(bench: Bench, folder: str) -> dict[str, float]:
    return {
        training.stem: accuracy(bench, learn(bench, training), training.with_suffix(".dev"))
        for training in sorted(bench.data(folder).glob("*.trn"))
    }


def clause_inflection(bench: Bench) -> None:
    inflection, reinflection = {}, {}
    for training in sorted(bench.data("mrl2022/inf").glob("*.trn")):
        name, model = training.stem, learn(bench, training)
        inflection[name] = accuracy(bench, model, training.with_suffix(".dev"))
        reinflection[name] = accuracy(bench, model, bench.data(f"mrl2022/reinf/{name}.dev"))
    report(bench, "morph: clause inflection", inflection, 93)
    report(bench, "morph: clause reinflection, trained on inflection", reinflection, 90)


def clause_reinflection_alone(bench: Bench) -> None:
    scores = trained_on_own_files(bench, "mrl2022/reinf")
    report(bench, "morph: clause reinflection, trained without lemmas", scores, None)


def clause_analysis(bench: Bench) -> None:
    report(bench, "morph: clause analysis", trained_on_own_files(bench, "mrl2022/analysis"), 78)


def word_inflection(bench: Bench) -> None:
    report(bench, "morph: word inflection", trained_on_own_files(bench, "sigmorphon2023"), 82)


def estimate_error(bench: Bench, training: Path, test: Path, known_bundles: bool) -> float | None:
    """The summary's estimate less the accuracy on new lemmas, if they have enough rows."""
    seen = [line.split("\t") for line in training.read_text(encoding="utf-8").splitlines()]
    lemmas, bundles = {row[0] for row in seen}, {row[2] for row in seen}
    rows = [line.split("\t") for line in test.read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if row[0] not in lemmas]
    if known_bundles:
        rows = [row for row in rows if row[2] in bundles]
    if len(rows) < 100:
        return None
    model = bench.scratch / "morph.json"
    summary = bench.facts("learn", "morph", training, "-o", model)
    estimate = 100 * float(summary["held_out_accuracy"])
    return estimate - accuracy(bench, model, bench.write("new.tsv", list(map("\t".join, rows))))


def new_lemma_estimates(bench: Bench) -> None:
    """The method was chosen on the languages before `heb`, so the others are reported apart."""
    for folder, pattern, known_bundles in [
        ("mrl2022/inf", "*.trn", False),
        ("sigmorphon2023", "*.trn", False),
        # These development sets were drawn to hold bundles of features that training lacks.
        ("sigmorphon2022", "*.train", False),
        ("sigmorphon2022", "*.train", True),
    ]:
        halves: dict[str, dict[str, float]] = {"chosen on": {}, "kept apart": {}}
        for training in sorted(bench.data(folder).glob(pattern)):
            language = training.stem.removesuffix("_large").removesuffix("_small")
            test = training.with_name(f"{language}.dev")
            error = estimate_error(bench, training, test, known_bundles)
            if error is not None:
                halves["chosen on" if language < "heb" else "kept apart"][training.stem] = error
        for half, errors in halves.items():
            average = mean(map(abs, errors.values()))
            each = ", ".join(f"{name} {error:+.1f}" for name, error in errors.items())
            rows = ", known bundles" if known_bundles else ""
            what = f"morph: error of the estimate for new lemmas, {folder}{rows}, {half}"
            bench.report(what, f"{average:.1f} points ({each})", "at most 3", average <= 3)


BENCHMARKS = [
    clause_inflection,
    clause_reinflection_alone,
    clause_analysis,
    word_inflection,
    new_lemma_estimates,
]
