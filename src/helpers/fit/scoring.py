"""Score nouns in verbs' roles by any method, one at a time or a table at once."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.fit.context import context_of, given_pairs
from helpers.fit.items import Fit, Item, Settings, check_columns
from helpers.fit.methods import TABLE, check_options, default_method, method_name
from helpers.fit.norms import with_norms
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.memory import Space, open_space
from helpers.memory.lexicon import suffixed
from helpers.memory.space import checked_count

MOST_FILLERS = 1000  # clustering is quadratic in n, and the paper stops at 50
_USUAL_N = 20  # the paper's


class ThematicFit:
    """How well nouns fit verbs' roles, by one of `METHODS`.

    `centroid`, `onebest`, `2clusters` and `kclusters` (Greenberg, Sayeed and Demberg 2015) give a
    noun's greatest cosine with a prototype of the role's top fillers; so do `em` and `nmf`, whose
    clusters are soft. A cluster that holds only the noun itself is skipped. `smoothed` weighs
    several features of all the fillers into a score from 0 to 1. `quick` pools the counts with
    shipped vectors and model-written lists of typical fillers, and `consensus` adds a language
    model, which reads the event's other arguments. Those two also read phrases, particle verbs,
    either spelling and the role `recipient`.

    Args:
        space: A shipped space's name, the path of a folder or of a file of triples, or a `Space`.
            By default the counts are those of `typedm`.
        method: One of `METHODS`. By default it is `quick`; but with a `space` it is `smoothed`,
            the best that reads that corpus alone.
        n: For the methods with prototypes: how many fillers, from 1 to 1,000. By default 20.
        unit_length: For those too: scale each filler to length 1, which the paper does not.
        language_model: For `consensus`: a folder, or a name on the Hugging Face hub.

    An option that the method would not use is an error.

    >>> model = ThematicFit()
    >>> model.method
    'quick'
    >>> model.score("paint", "instrument", "roller") > model.score("paint", "instrument", "shoe")
    True
    """

    def __init__(
        self,
        space: str | Path | Space | None = None,
        method: str | None = None,
        n: int | None = None,
        *,
        unit_length: bool | None = None,
        language_model: str | Path | None = None,
    ) -> None:
        self._method = default_method(space) if method is None else method_name(method)
        check_options([self._method], n=n, unit_length=unit_length, language_model=language_model)
        self._n = _USUAL_N if n is None else checked_n(n)
        self._space = open_space("typedm" if space is None else space)
        self._scorer = TABLE[self._method].scorer(
            Settings(self._method, self._space, self._n, bool(unit_length), language_model)
        )

    def __repr__(self) -> str:
        n = f", n={self._n}" if "n" in TABLE[self._method].options else ""
        return f"ThematicFit({self._space.name!r}, {self._method!r}{n})"

    @property
    def method(self) -> str:
        """The one of `METHODS` that gives the scores."""
        return self._method

    def check_verb(self, verb: str) -> None:
        """Refuse a `verb` that the method does not know, and name the nearest that it does."""
        if TABLE[self._method].reads_phrases:
            shipped_vocabulary().known(verb, "v")
        elif " " not in verb.strip():  # for a phrase, the note of its score says what to do
            self._space.fillers(verb, "patient")

    def score(
        self, verb: str, role: str, noun: str, given: Mapping[str, str] | None = None
    ) -> float:
        """How well a noun fits a verb's role; NaN if the item is not covered.

        Args:
            verb: A verb, best as its lemma.
            role: `agent`, `patient`, `instrument` or `location`, or another name of one, such as
                `ARG0`.
            noun: A noun, best as its lemma.
            given: The event's other arguments by their roles, such as `{"agent": "mechanic"}`.

        Returns:
            The score, or NaN if the item is not covered.
        """
        return self.explain(verb, role, noun, given).score

    def explain(
        self, verb: str, role: str, noun: str, given: Mapping[str, str] | None = None
    ) -> Fit:
        """The `Fit` behind the `score` of the same `verb`, `role`, `noun` and `given`.

        It has the reasons: the fillers and their clusters, or what each feature adds.
        """
        if isinstance(given, str) and given:
            raise RolebookError(f"Give each noun with its role, as in {{'agent': {given!r}}}.")
        return self._scorer.fits([Item(verb, role, noun, given_pairs((given or {}).items()))])[0]

    def score_table(self, items: pd.DataFrame, *, norms: bool = False) -> pd.DataFrame:
        """A copy of a table of `verb`, `role` and `noun`, with `score` and `note` added.

        Args:
            items: A row for each item. Columns such as `given_agent` hold other arguments, and may
                have empty cells.
            norms: Also add the score's `percentile` among common nouns in the same place, and the
                noun's `frequency` (Zipf) and `length` in letters. `quick` and `consensus` add a
                `predicted_rating` from 1 to 7.

        Returns:
            The copy. Columns named `score` or `note` already are replaced in it.
        """
        check_columns(items, "verb", "role", "noun")
        roles = items["role"].fillna("")
        typed = list(map(Item, items["verb"], roles, items["noun"], context_of(items)))
        # Taken a verb at a time, each role's prototypes are made once however long the table.
        asked = [item for item in dict.fromkeys(typed) if item.role]
        asked.sort(key=lambda item: suffixed(item.verb, "v"))
        fit_of = dict(zip(asked, self._scorer.fits(asked), strict=True))
        no_role = Fit("", "", "", note="the role is missing")
        fits = [fit_of.get(item, no_role) for item in typed]
        scored = items.assign(
            score=np.array([fit.score for fit in fits], float), note=[fit.note for fit in fits]
        )
        if norms:
            return with_norms(scored, typed, fits, self._scorer, TABLE[self._method].rivals)
        return scored

    def score_sentences(self, sentences: Iterable[str]) -> pd.DataFrame:
        """Parse each sentence, and score the nouns of each of its verbs.

        Args:
            sentences: Each of 100 words at most.

        Returns:
            A row for each, with the `verb` and the noun of each role as they were read, the
            `score` and a `note`. Semicolons part the verbs of a sentence, and their nouns.
        """
        from helpers.fit.events import scored_events  # which needs the parser

        listed = [sentences] if isinstance(sentences, str) else sentences
        texts = ["" if pd.isna(each) else str(each).strip() for each in listed]
        return scored_events(texts, self.score_table, self._scorer)


def checked_n(n: object) -> int:
    """`n` as a number of fillers to build prototypes from."""
    if (count := checked_count(n)) > MOST_FILLERS:
        raise RolebookError(f"n can be {MOST_FILLERS} at most, not {n}.")
    return count
