"""Places where a writer could have named a known entity after a predicate, drawn by one rule.

The rule first takes any overt argument out. All else that it asks, and both versions that it
writes, depend only on what is left, so they cannot depend on what the writer chose.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import pandas as pd

from helpers.implicit.coherence.pairs import MinimalPair, phrase_of
from helpers.text import Discourse, Token
from helpers.text.lexicons import supersense
from helpers.text.syntax import is_passive
from rolebook.replication.coherence.links import EntityLink

# The two members of a couple are alike in all of these.
MATCHED = ["word", "pos", "form", "followed_by"]
# These cannot stand alone in the sense that they have before "of".
_RELATIONAL = """amount bit bulk case couple deal front half kind lack lot majority matter number
one part percent portion range remainder rest result series side sort spite term top total type
variety way behalf addition favour favor charge course time wake light point form sake
means end direction""".split()  # noqa: SIM905
# These are no word of a text, or need two entities, or cannot simply be put after the predicate.
_UNUSED = ("member(s) of", "between", "among", "subject")
_OBJECTS = ("dobj", "ccomp", "xcomp", "oprd", "acomp")
_ARTICLES = ("the", "a", "an", "this", "these")
_PLAIN = ("NOUN", "ADJ", "VERB", "NUM")
_MASSES = ("substance", "food", "state", "phenomenon")
_LONGEST = 7  # words; a writer would not repeat a longer mention
_STEM = 5  # letters, so that "Iraqis" names what "Iraqi" does
_OFTEN = 0.25  # a word is a predicate if the labeller takes this share of its uses for one


class Omission(NamedTuple):
    """A minimal pair as offsets into a text.

    The writer's own argument, if any, runs from `cut_start` to `cut_end`. The explicit version's
    is an earlier mention, from `words_start` to `words_end`, after *the* if `definite`.
    """

    document: str
    chose: str
    word: str
    pos: str
    form: str
    followed_by: str
    is_predicate: bool
    sentence_start: int
    sentence_end: int
    predicate_start: int
    predicate_end: int
    cut_start: int
    cut_end: int
    definite: bool
    words_start: int
    words_end: int
    head_start: int

    @property
    def name(self) -> str:
        """What raters' files call the pair."""
        return f"{self.document}:{self.predicate_start}:{self.form}"

    def applied(self, texts: Mapping[str, str]) -> MinimalPair:
        """Write out both versions."""
        text = texts[self.document]
        before, after = text[: self.cut_start], text[self.cut_end :]
        opener = "" if self.form == "object" else f"{self.form} "
        opener += "the " if self.definite else ""
        argument = opener + text[self.words_start : self.words_end]
        start, end = len(before) + 1, len(before) + 1 + len(argument)
        return MinimalPair(
            self.name,
            self.chose,
            f"{before} {argument}{after}",
            before + after,
            roleset=None,
            sentence=(self.sentence_start, end + self.sentence_end - self.cut_end),
            predicate=(self.predicate_start, self.predicate_end),
            argument=(start, end),
            head=start + len(opener) + self.head_start - self.words_start,
        )


def omissions(text: Discourse, links: Iterable[EntityLink]) -> Iterator[Omission]:
    """Each of a text's links that could be either spoken or left out."""
    for phrase, form, mentions in links:
        if form in _UNUSED or not _can_stand_alone(phrase, form):
            continue
        predicate = phrase[-1]
        sentence = text.sentences[predicate.sentence]
        last = _place(predicate, form)
        spoken = _spoken(sentence[last.index + 1 :], form, mentions)
        if spoken and not (spoken := _lifted(sentence, spoken, form)):
            continue
        rest = [token for token in sentence if token not in spoken]
        words = _wording([each for each in mentions if each[-1].sentence < predicate.sentence])
        followed_by = _follower(rest[last.index + 1 :])
        if not (words and followed_by) or _is_named(mentions, rest):
            continue
        if rest[last.index + 1].text == form or not _has_room(predicate, form, rest):
            continue
        has_article = words[0].text.lower() in _ARTICLES
        words = words[1:] if has_article else words
        yield Omission(
            text.name,
            "explicit" if spoken else "implicit",
            predicate.lemma.lower(),
            predicate.pos,
            form,
            followed_by,
            predicate in text.proposition_of,
            sentence[0].start,
            sentence[-1].end,
            predicate.start,
            predicate.end,
            cut_start=last.end,
            cut_end=spoken[-1].end if spoken else last.end,
            definite=has_article,
            words_start=words[0].start,
            words_end=words[-1].end,
            head_start=words[-1].start,
        )


def matched(found: pd.DataFrame, trace: Callable[[Omission], bool]) -> pd.DataFrame:
    """Couples of a spoken and an unspoken link, alike in `MATCHED` and in the edit's `trace`.

    A predicate is used once with a form.
    """
    # The labeller sees the argument, so we go by what it makes of the word in all its uses.
    share = found.groupby(["word", "pos"])["is_predicate"].transform("mean")
    found = found.assign(is_predicate=share > _OFTEN)
    place = ["document", "predicate_start", "form"]
    found = found.sample(frac=1, random_state=0).drop_duplicates(place)
    trace, couples = cache(trace), []
    for _, alike in found.groupby(MATCHED):
        links = [Omission(*row) for row in alike[[*Omission._fields]].itertuples(index=False)]
        unspoken = [link for link in links if link.chose == "implicit"]
        for spoken in (link for link in links if link.chose == "explicit"):
            if partner := next((each for each in unspoken if trace(each) == trace(spoken)), None):
                unspoken.remove(partner)
                couples.append((spoken, partner))
    rows = [(number, *link) for number, both in enumerate(couples) for link in both]
    table = pd.DataFrame(rows, columns=["couple", *Omission._fields])
    return table.sort_values(place, ignore_index=True)


def _can_stand_alone(phrase: list[Token], form: str) -> bool:
    """A verb, or a common noun that needs no argument. A possessor may say what *of* would."""
    if phrase[-1].pos == "VERB":
        return phrase[-1].dep != "amod"
    if phrase[-1].pos != "NOUN" or form == "object":
        return False
    if phrase[-1].index and not phrase[-1].text.islower():
        return False
    has_possessor = any(token.tag in ("PRP$", "POS", "WP$") for token in phrase)
    return form != "of" or not (has_possessor or phrase[-1].lemma in _RELATIONAL)


def _place(predicate: Token, form: str) -> Token:
    """The word that the argument would follow: the predicate, or a verb's particle or object."""
    deps = ("prt",) if form == "object" else ("prt", "dobj")
    ends = [phrase_of(each)[-1] for each in predicate.dependents(*deps) if predicate.pos == "VERB"]
    return max([predicate, *ends], key=lambda token: token.index)


def _has_room(predicate: Token, form: str, rest: list[Token]) -> bool:
    """A verb takes an object only if it is active, and has none in what is left."""
    has_one = any(each in rest for each in predicate.dependents(*_OBJECTS))
    return form != "object" or not (has_one or is_passive(predicate))


def _spoken(after: list[Token], form: str, mentions: list[list[Token]]) -> list[Token]:
    """The preposition, if any, and the mention with which some words begin, if they do."""
    marker = [] if form == "object" else form.split()
    opener, following = after[: len(marker)], after[len(marker) :]
    if not following or [token.text for token in opener] != marker:
        return []
    return next(([*opener, *each] for each in mentions if each[0] is following[0]), [])


def _lifted(sentence: list[Token], spoken: list[Token], form: str) -> list[Token]:
    """A spoken argument with all that depends on it; nothing if that is more than an argument."""
    top = spoken[-1] if form == "object" else spoken[0]
    words = phrase_of(top)
    is_unbroken = words == sentence[spoken[0].index : spoken[0].index + len(words)]
    is_whole = is_unbroken and set(spoken) <= set(words) and len(words) <= 2 * _LONGEST
    is_head = top.dep == "dobj" or any(t.dep == "pobj" and t.head is top for t in spoken)
    is_plain = all(t.pos != "PUNCT" or t.tag == "HYPH" for t in words)
    return words if is_whole and is_head and is_plain else []


def _follower(rest: list[Token]) -> str:
    """What comes after the place, if it could not be taken for a part of the argument."""
    if not rest:
        return ""
    word = rest[0]
    if word.text == "," and rest[1:] and rest[1].pos == "NOUN":  # inside a list
        return ""
    if word.text in (".", ",", ";", ":", "?", "...") or word.tag in ("''", "-RRB-"):
        return "a mark"
    is_joiner = word.tag in ("IN", "CC", "TO", "WRB") and word.text != "of"
    return "a word" if is_joiner or word.pos in ("VERB", "AUX", "ADV") else ""


def _wording(earlier: list[list[Token]]) -> list[Token]:
    """The last of the earlier mentions that can be said again as it stands."""
    for mention in reversed(earlier):
        head = mention[-1]
        if not _is_plain(mention) or head.dep in ("compound", "nmod"):
            continue
        if mention[0].text.lower() in _ARTICLES or _needs_no_article(mention):
            return mention
    return []


def _needs_no_article(mention: list[Token]) -> bool:
    """A headline drops its articles, and a phrase may leave its own outside the annotated span."""
    head = mention[-1]
    if any(token not in mention for token in head.dependents("det", "poss", "nummod")):
        return False
    if len(mention) == 1 and head.tag == "NNP" and head.text.istitle():
        return True
    is_mass = head.tag == "NN" and supersense(head.lemma) in _MASSES
    return head.sentence > 0 and (head.tag in ("NNP", "NNS") or is_mass)


def _is_plain(mention: list[Token]) -> bool:
    """A short name or noun phrase, which can be said again."""
    first, head = mention[0], mention[-1]
    if head.pos not in ("NOUN", "PROPN") or len(mention) > _LONGEST:
        return False
    if first.text.lower() in _ARTICLES:
        mention = mention[1:]
    common = [token for token in mention if token.pos != "PROPN" and token.tag != "HYPH"]
    # A capital that the start of a sentence gave it would be wrong elsewhere.
    return all(t.pos in _PLAIN and (t.text == t.text.lower() or t.index) for t in common)


def _is_named(mentions: list[list[Token]], rest: list[Token]) -> bool:
    """Whether the entity, or a word that has named it, is in what is left of the sentence."""
    names = {mention[-1].text.lower()[:_STEM] for mention in mentions if _is_plain(mention)}
    is_there = any(mention[0] in rest for mention in mentions)
    return is_there or any(token.text.lower()[:_STEM] in names for token in rest)
