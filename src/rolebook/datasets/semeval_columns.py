"""SemEval-2010 Task 10's own files, with which we check our scorer."""

import re
from collections import defaultdict
from pathlib import Path

Word = tuple[int, int]  # a sentence, and a place in it
SlotKey = tuple[int, int, str, str]  # a word, its roleset and a role
_PREDICATE = re.compile(r"([^\s{]+)\{([^}]*)\}")
_ARGUMENT = re.compile(r"([^;=]+)_(OVE|DNI|INI)=\(([^)]+)\)")
_BRACKET = re.compile(r"\([^():]+(?::(\d+))?|\)")


class Columns:
    """A file in the task's nine columns. `spans` has the filler of each null instantiation."""

    def __init__(self, file: Path) -> None:
        self.spans: dict[SlotKey, frozenset[Word]] = {}
        self.words: list[Word] = []
        self._chains: dict[frozenset[Word], set[frozenset[Word]]] = defaultdict(set)
        self._constituents: dict[int, list[tuple[frozenset[Word], Word]]] = defaultdict(list)
        opened: list[tuple[int, int]] = []
        for line in filter(str.strip, file.read_text("utf-8").splitlines()):
            cells = line.split("\t")
            sentence, place = int(cells[0]), int(cells[1])
            self.words.append((sentence, place))
            for bracket in _BRACKET.finditer(cells[6]):
                if bracket[0] != ")":
                    opened.append((place, int(bracket[1] or place)))
                else:
                    first, head = opened.pop()
                    words = frozenset((sentence, n) for n in range(first, place + 1))
                    self._constituents[sentence].append((words, (sentence, head)))
            for roleset, arguments in _PREDICATE.findall(" ".join(cells[7:])):
                self._read((sentence, place, roleset), arguments)

    def heads(self) -> dict[SlotKey, set[Word]]:
        """For each null instantiation, the head of each mention in its filler's chain."""
        return {
            slot: set(map(self._head, self._chains[span] | {span}))
            for slot, span in self.spans.items()
        }

    def _read(self, predicate: tuple[int, int, str], arguments: str) -> None:
        spans = {
            (role, way): frozenset((int(s), int(n)) for s, n in re.findall(r"s(\d+)_(\d+)", words))
            for role, way, words in _ARGUMENT.findall(arguments)
        }
        if predicate[2] == "coreference.01":
            chain = set(spans.values()).union(*(self._chains[span] for span in spans.values()))
            self._chains.update(dict.fromkeys(chain, chain))
        self.spans |= {(*predicate, role): s for (role, way), s in spans.items() if way != "OVE"}

    def _head(self, span: frozenset[Word]) -> Word:
        inside = [each for each in self._constituents[min(span)[0]] if each[0] <= span]
        return max(inside, key=lambda each: len(each[0]))[1] if inside else max(span)
