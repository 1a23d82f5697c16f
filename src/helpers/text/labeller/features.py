"""What the labeller looks at: attributes of a predicate (`p.`) and of a candidate argument (`a.`).

A feature is a conjunction of them, such as `p.voice+a.dep`. A stored labeller has their list.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.text.labeller.candidates import Candidates
from helpers.text.labeller.forest import Forest, Rows, value
from helpers.text.labeller.hashing import Codes, combined
from helpers.text.labeller.lexicon import Lexicon, listed_as

Attributes = dict[str, NDArray]

_COMPLEMENTS = ("dobj", "dative", "ccomp", "xcomp", "acomp", "attr", "oprd", "agent", "expl")
_FRAME = (*_COMPLEMENTS, "nsubj", "nsubjpass", "prt", "prep", "poss", "compound")
_OF_ROOT = ("lemma", "tag", "dep", "marker", "frame", "left_sibling", "right_sibling", "repeated")
_OF_CONTENT = ("class", "fine_class", "ending", "determiner", "modifier", "event")
_OF_PATH = ("path", "outline", "tags", "ups", "downs", "blocked")


class Describer:
    """The attributes of a forest's tokens, as predicates and as arguments."""

    def __init__(self, forest: Forest, lexicon: Lexicon) -> None:
        self.forest, self.lexicon = forest, lexicon

    def predicates(self, rows: Rows) -> Attributes:
        """Attributes of some tokens as predicates."""
        return {f"p.{name}": column[rows] for name, column in self._tokens.items()}

    def senses(self, rows: Rows, rolesets: Rows, match: Rows) -> Attributes:
        """Attributes of some tokens, each with one roleset that it might have."""
        frames = {name: column[rolesets] for name, column in self.lexicon.attributes.items()}
        return {**self.predicates(rows), **frames, "match": match}

    def arguments(self, rows: Rows, rolesets: Rows, found: Candidates) -> Attributes:
        """Attributes of the candidate arguments of the predicates at `rows`."""
        forest, tokens = self.forest, self._tokens
        predicate, root = rows[found.predicate], found.root
        first, last = forest.span(root, predicate)
        content = forest.content[root]
        low, high = np.minimum(root, predicate), np.maximum(root, predicate)
        verbs, commas = np.cumsum(forest.is_verb), np.cumsum(forest.is_punct)
        near_start = np.where(root < predicate, last, predicate)
        near_end = np.where(root < predicate, predicate, first)
        gap, tags = near_end - near_start, np.cumsum(forest.tag)
        attributes = {
            **self.senses(predicate, rolesets[found.predicate], found.ups),
            **{f"a.{name}": tokens[name][root] for name in _OF_ROOT},
            **{f"a.{name}": tokens[name][content] for name in _OF_CONTENT},
            **{f"top.{name}": tokens[name][found.top] for name in ("lemma", "voice", "frame")},
            **{f"parent.{name}": tokens[name][forest.head[root]] for name in ("lemma", "class")},
            **{name: getattr(found, name) for name in _OF_PATH},
            "example": np.zeros(len(root), bool),  # true in training, of a frame file's example
            "a.content": forest.lemma[content],
            "a.content_tag": forest.tag[content],
            "a.first": forest.word[first],
            "a.first_tag": forest.tag[first],
            "a.last": forest.word[last],
            "a.size": _bucket(last - first + 1),
            "a.before": value(forest.tag, forest.near(first, -1)),
            "a.after": value(forest.tag, forest.near(last, 1)),
            # The sum of the tags' codes stands for the tags, whatever their order.
            "tags_between": np.where(gap > 6, 1, tags[near_end - 1] - tags[near_start]),
            "side": root < predicate,
            "distance": _bucket(gap),
            "verbs_between": np.minimum(verbs[high - 1] - verbs[low], 3),
            "commas_between": np.minimum(commas[high - 1] - commas[low], 2),
        }
        # The place in the clause, such as "a with-phrase after an active verb".
        attributes["slot"] = combined(
            found.outline, attributes["a.marker"], attributes["p.voice"], attributes["side"]
        )
        return attributes

    @cached_property
    def _tokens(self) -> Attributes:
        forest, rows = self.forest, self.forest.rows
        lemma, head = forest.lemma, forest.head
        coarse, fine = self.lexicon.classes(forest)
        known = forest.look_up(self.lexicon.known)
        event = listed_as(known, "n").astype(np.uint64)
        subject, object_ = forest.child("nsubj"), forest.child("dobj", "nsubjpass")
        before, after = forest.near(rows, -1), forest.near(rows, 1)
        return {
            **{name: getattr(forest, name) for name in ("lemma", "word", "tag", "pos", "dep")},
            **self._siblings(),
            "ending": forest.ending,
            "class": coarse,
            "fine_class": fine,
            "known": known,
            "event": event,
            "voice": self._voice(),
            "frame": self._which(_FRAME),
            "complement": self._which(_COMPLEMENTS),
            "marker": self._marker(),
            "governor": lemma[head],
            "light": value(lemma, np.where(forest.is_("dep", "dobj", "nsubjpass"), head, -1)),
            "before": value(forest.word, before),
            "after": value(forest.word, after),
            "tag_before": value(forest.tag, before),
            "tag_after": value(forest.tag, after),
            "particle": value(lemma, forest.child("prt")),
            "has_particle": forest.has("prt"),
            "preposition": value(lemma, forest.child("prep")),
            "determiner": value(lemma, forest.child("det", "poss")),
            "modifier": value(lemma, forest.child("amod", "compound", "advmod")),
            "subject": value(lemma, subject),
            "subject_class": value(coarse, subject),
            "object": value(lemma, object_),
            "object_class": value(coarse, object_),
            "object_fine_class": value(fine, object_),
            "object_event": value(event + np.uint64(1), object_),
        }

    def _which(self, deps: Sequence[str]) -> Rows:
        """The set of these labels that each token's children bear, as a number for each set."""
        return np.sum([2**place * self.forest.has(dep) for place, dep in enumerate(deps)], axis=0)

    def _voice(self) -> Rows:
        """0 for a noun, 1 for an active verb, 2 for a passive and 3 for a bare participle."""
        forest = self.forest
        passive = forest.has("auxpass", "nsubjpass", "agent")
        bare = forest.is_("tag", "VBN") & ~forest.has("aux", "nsubj") & ~passive
        voice = np.select([passive, bare, forest.is_verb], [2, 3, 1], 0)
        shared = bare & forest.is_("dep", "conj") & (voice[forest.head] > 0)
        return np.where(shared, voice[forest.head], voice)

    def _marker(self) -> Codes:
        """The word that introduces a phrase: its preposition, or *that*, *if*, *to* or *when*."""
        forest = self.forest
        opens = forest.is_("tag", "TO", "WRB") & (forest.head > forest.rows)
        opens |= forest.is_("dep", "mark")
        marker = forest.child("mark")
        np.maximum.at(marker, forest.head[opens], forest.rows[opens])
        is_preposition = (forest.content != forest.rows) | forest.is_("pos", "ADP")
        return value(forest.word, np.where(is_preposition, forest.rows, marker))

    def _siblings(self) -> Attributes:
        forest = self.forest
        children, parent = forest.children(forest.rows)
        left, right = np.full((2, len(forest.rows)), -1)
        are_siblings = parent[:-1] == parent[1:]
        earlier, later = children[:-1][are_siblings], children[1:][are_siblings]
        left[later], right[earlier] = earlier, later
        alike = pd.Series(combined(parent, forest.dep[children]))
        is_alone, is_last = ~alike.duplicated(keep=False), ~alike.duplicated(keep="last")
        repeated = np.zeros(len(forest.rows), np.int64)
        repeated[children] = np.select([is_alone, is_last], [0, 2], 1)
        return {
            "left_sibling": value(forest.dep, left),
            "right_sibling": value(forest.dep, right),
            "repeated": repeated,  # 0 if alone with its label, 2 if the last of several, else 1
        }


def _bucket(sizes: Rows) -> Rows:
    return np.searchsorted([1, 2, 3, 4, 6, 10, 20], sizes)
