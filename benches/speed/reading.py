"""What each form of a file costs, measured with a learner that does little else."""

import gzip
import json
from datetime import datetime, timedelta, timezone
from pathlib import Path

from harness import Bench

IPA = str.maketrans({"a": "aː", "b": "t͡ʃ", "d": "kʰ", "e": "ø", "g": "ŋ", "t": "é"})


def forms(bench: Bench) -> None:
    plain = bench.workload("lookup", "1e6", "--seed", "2")
    words = plain.read_text().split()
    compressed, wide = bench.scratch / "words.gz", bench.scratch / "words.utf16"
    compressed.write_bytes(gzip.compress(plain.read_bytes(), compresslevel=1))
    wide.write_bytes(plain.read_text().encode("utf-16"))
    events = (f"{case},e{letter}" for case, word in enumerate(words[:125_000]) for letter in word)
    files: dict[str, Path] = {
        "plain lines": plain,
        "gzip": compressed,
        "UTF-16": wide,
        "CSV with counts": bench.write("words.csv", ["word,count", *(f"{it},2" for it in words)]),
        "IPA": bench.write("ipa.txt", [word.translate(IPA) for word in words]),
        "spaced tokens": bench.write("spaced.txt", [" ".join(word) for word in words]),
        "a log of events": bench.write("events.csv", ["case,event", *events]),
    }
    for form, path in files.items():
        cost = bench.time("learn", "sl", path, "-k", "1")
        bench.report(f"`learn sl -k 1`, a million rows: {form}", str(cost))


def logs(bench: Bench) -> None:
    plain = bench.workload("lookup", "1e6", "--seed", "2")
    one_sort = bench.sort_cost(plain).seconds
    start = datetime(2024, 3, 1, tzinfo=timezone.utc)
    xes, lines, events = ["<log>"], [], 0
    for case, word in enumerate(plain.read_text().split()):
        xes.append(f'<trace><string key="concept:name" value="case {case}"/>')
        for letter in word:
            time = (start + timedelta(seconds=events)).isoformat(timespec="milliseconds")
            row = {"case": case, "event": f"step {letter}", "time": time, "user": "a clerk"}
            lines.append(json.dumps(row))
            xes.append(
                f'<event>\n<string key="concept:name" value="step {letter}"/>\n'
                f'<date key="time:timestamp" value="{time}"/>\n'
                '<string key="org:resource" value="a clerk"/>\n</event>'
            )
            events += 1
        xes.append("</trace>")
        if events >= 1_000_000:
            break
    files = [bench.write("events.xes", [*xes, "</log>"]), bench.write("events.jsonl", lines)]
    for path in files:
        cost = bench.time("learn", "sl", path, "-k", "1")
        sorts = cost.seconds / one_sort
        what = f"`learn sl -k 1`, a million timed events: {path.suffix}"
        bench.report(what, f"{cost}, {sorts:.1f} sorts", "10 sorts", sorts <= 10)


BENCHMARKS = [forms, logs]
