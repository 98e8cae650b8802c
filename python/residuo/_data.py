"""Telling what a Python value holds: files, words, or rows of cells."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from os import PathLike
from typing import Any, TypeAlias

from ._native import Table

Path: TypeAlias = str | PathLike[str]
Word: TypeAlias = str | Sequence[str] | Sequence[int]
"""Text that is split as the model's training data was, or a sequence of symbols."""
Data: TypeAlias = Path | Iterable[Any]
"""A path, a list of `Path`s, words, rows such as pairs, a dict or a pandas DataFrame."""


def is_tabular(data: object) -> bool:
    """Whether this is a file or a DataFrame."""
    return isinstance(data, str | PathLike) or hasattr(data, "itertuples")


def sources(data: Any, reads: str | None, options: Mapping[str, object]) -> list[Table | Path]:
    """The data for a learner or a model that `reads` words, rows of cells, or else either."""
    if isinstance(data, str | PathLike):
        return [data]
    if hasattr(data, "itertuples"):
        return [_from_frame(data)]
    if _is_counts(data):
        data = dict(zip(data.index, data.tolist(), strict=True))
    if isinstance(data, Mapping):
        return [Table(data.items(), True, _dict_columns(list(data.values())))]
    rows = data if isinstance(data, list) else list(data)
    if rows and isinstance(rows[0], PathLike):
        return rows
    names_columns = any("column" in name or name == "positive" for name in options)
    return [Table(rows, names_columns or _has_cells(rows, reads), None)]


def _is_counts(data: Any) -> bool:
    """Whether this is a Series of numbers under words, as `value_counts()` gives."""
    if not hasattr(data, "to_frame") or not hasattr(data, "index") or data.dtype.kind not in "biuf":
        return False
    return bool(data.index.dtype.kind == "O" or data.name in ("count", "proportion"))


def _from_frame(frame: Any) -> Table:
    cells = frame.astype(object).where(frame.notna(), None)
    is_numbered = list(frame.columns) == list(range(len(frame.columns)))
    names = None if is_numbered else [str(name) for name in frame.columns]
    return Table(cells.itertuples(index=False, name=None), True, names)


def _dict_columns(values: list[Any]) -> list[str]:
    if not values or _is_word(values[0]):
        return ["input", "output"]
    are_labels = not isinstance(values[0], Real) or isinstance(values[0], bool)
    return ["word", "label" if are_labels or set(values) == {0, 1} else "count"]


def _is_word(value: object) -> bool:
    return hasattr(value, "__len__")


def _has_cells(rows: list[Any], reads: str | None) -> bool:
    """Whether the rows hold cells, as pairs do, rather than the symbols of one word each."""
    if not rows or isinstance(rows[0], str | bytes) or not _is_word(rows[0]):
        return False
    first = list(rows[0])
    texts = sum(isinstance(item, str) for item in first)
    is_nested = any(_is_word(item) and not isinstance(item, str) for item in first)
    if reads == "rows" or is_nested or 0 < texts < len(first):
        return True
    if reads == "words" or texts == 0 or len(set(map(len, rows))) > 1:
        return False
    return len(first) == 2 or isinstance(rows[0], tuple)
