"""A file of rules as a model."""

import pickle
from pathlib import Path

import pytest

import residuo


def test_typed_rules_load_apply_and_come_back_from_their_export(tmp_path: Path) -> None:
    typed = tmp_path / "typed.rules"
    typed.write_text("[-son] -> [-voice] / _ #\nt -> 0 / n _ # optional 25%\n", encoding="utf-8")
    model = residuo.load(typed)
    assert model.apply_many(["hund", "hund+e"]) == ["hunt", "hunde"]
    assert model.apply("hund", best=2) == "hunt\t0.750\thun\t0.250"
    assert pickle.loads(pickle.dumps(model)).apply("raʒ") == "raʃ"
    model.export("rules", tmp_path / "again.rules")
    assert residuo.load(tmp_path / "again.rules").compare(model)["equal"]


def test_a_table_gives_the_features_and_a_fault_gives_its_place(tmp_path: Path) -> None:
    rules, table = tmp_path / "typed.rules", tmp_path / "table.tsv"
    rules.write_text("[+soft] -> [-soft]\n", encoding="utf-8")
    table.write_text("segment\tsoft\nL\t+\nl\t-\n", encoding="utf-8")
    assert residuo.load(rules, features=table).apply("aL") == "al"
    with pytest.raises(residuo.DataError, match="line 1: column 1: there is no feature `soft`"):
        residuo.load(rules)
