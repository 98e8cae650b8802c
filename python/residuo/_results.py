"""Results that print as the command's do, and show themselves in a notebook."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from . import _native
from ._data import Path


class Report(Mapping[str, Any]):
    """What a job has to say. It prints as text, and maps names to the facts of `--json`."""

    def __init__(self, text: str, entries: list[tuple[str, str]], facts: str) -> None:
        self._text = text.rstrip("\n")
        self._entries = entries
        self._facts: dict[str, Any] = json.loads(facts)

    def __getitem__(self, name: str) -> Any:
        return self._facts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        style = 'style="text-align: left; vertical-align: top"'
        rows = (
            f"<tr><th {style}>{escape(label)}</th><td {style}><pre>{escape(text)}</pre></td></tr>"
            for label, text in self._entries
        )
        return f"<table>{''.join(rows)}</table>"


class Comparison(Report):
    """How two models are related. It is true if they are equal."""

    def __bool__(self) -> bool:
        return bool(self["equal"])


class Forms(list[str]):
    """The shortest underlying forms of a word."""

    def __init__(self, forms: Iterable[str] = (), more: bool = False) -> None:
        super().__init__(forms)
        self.more = more
        """Whether the word has others too."""


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing. As a string it is the contents of an SVG file."""

    svg: str
    is_whole: bool = True
    """Whether nothing was left out for want of room."""

    def save(self, path: Path) -> None:
        """Writes the SVG file."""
        _native.save_svg(self.svg, path)

    def __str__(self) -> str:
        return self.svg

    def _repr_svg_(self) -> str:
        return self.svg
