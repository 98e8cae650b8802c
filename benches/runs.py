"""Random runs of the Mealy machines in AALpy's DOT files."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

EDGE = re.compile(r'(\w+)\s*->\s*(\w+)\s*\[label="([^"/]*)/([^"]*)"')
START = re.compile(r"__start0\s*->\s*(\w+)")

Run = tuple[list[str], list[str]]
"""Inputs, and as many outputs."""


@dataclass
class Mealy:
    """For each state and input, the output and the next state."""

    start: str
    moves: dict[str, dict[str, tuple[str, str]]]

    @staticmethod
    def read(path: Path) -> "Mealy":
        """A file of another kind of machine gives one with no states."""
        text = path.read_text()
        moves: dict[str, dict[str, tuple[str, str]]] = {}
        for source, target, *label in EDGE.findall(text):
            read, written = ("_".join(side.split()) or "_" for side in label)
            moves.setdefault(source, {})[read] = (written, target)
        return Mealy(START.findall(text)[0], moves)

    def run(self, rng: random.Random) -> Run:
        """From 5 to 20 random inputs."""
        state, inputs, outputs = self.start, [], []
        for _ in range(rng.randint(5, 20)):
            inputs.append(rng.choice(list(self.moves[state])))
            output, state = self.moves[state][inputs[-1]]
            outputs.append(output)
        return inputs, outputs


def rows(runs: list[Run]) -> list[str]:
    """The lines of a file of pairs."""
    return [" ".join(inputs) + "\t" + " ".join(outputs) for inputs, outputs in runs]
