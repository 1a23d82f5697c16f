"""Whole sentences: the event that each one tells, and how well its nouns fit their roles."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from helpers.errors import RolebookError
from helpers.fit.context import GIVEN
from helpers.fit.regions import plain_sentence
from helpers.fit.regression.scorer import Regression
from helpers.fit.vocabulary import QUANTITIES, TWO_LEMMAS, shipped_vocabulary
from helpers.memory.roles import ALL_ROLES
from helpers.text.corpus import Document
from helpers.text.parser import parse_documents
from helpers.text.sentences import Sentence, Token, sentences
from helpers.text.syntax import is_passive, objects, prepositional_objects, subjects

MOST_WORDS = 100  # a longer cell is a passage, and only one event of it would be read
_ROLE_AFTER = {"with": "instrument", "in": "location", "at": "location", "on": "location"}
# After "in", "at" or "on", these say when.
_TIMES = """time moment instant second minute hour day week weekend fortnight month year decade
century morning afternoon evening night noon midday midnight dawn dusk sunrise sunset daytime
bedtime lunchtime o'clock spring summer autumn winter season past future monday tuesday wednesday
thursday friday saturday sunday january february march april may june july august september october
november december christmas easter""".split()  # noqa: SIM905

ScoreTable = Callable[[pd.DataFrame], pd.DataFrame]


def read_events(texts: Sequence[str]) -> pd.DataFrame:
    """For each sentence: its main `verb`, the noun in each role, and a `note` on what was left."""
    texts = list(map(plain_sentence, texts))
    if too_long := next((text for text in texts if len(text.split()) > MOST_WORDS), None):
        raise RolebookError(
            f"A sentence may have {MOST_WORDS} words at most, and {too_long[:40]!r}… has more."
        )
    distinct = [text for text in dict.fromkeys(texts) if text.strip()]
    events = {}
    if distinct:
        tokens = parse_documents([Document("", str(n), text) for n, text in enumerate(distinct)])
        starts = np.flatnonzero(tokens["index"].to_numpy() == 0)
        trees = zip(tokens["document"].take(starts).to_pylist(), sentences(tokens), strict=True)
        for number, pairs in groupby(trees, lambda pair: pair[0]):
            events[distinct[int(number)]] = _event([tree for _, tree in pairs])
    rows = [events.get(text, {"note": "the sentence is missing"}) for text in texts]
    return pd.DataFrame(rows, columns=["verb", *ALL_ROLES, "note"]).fillna("").astype(str)


def role_scores(events: pd.DataFrame, score_table: ScoreTable) -> pd.DataFrame:
    """A scored row for each noun of each `event`, with the event's other nouns given."""
    items = events.reset_index(names="event").melt(
        ["event", "verb"], [*ALL_ROLES], var_name="role", value_name="noun"
    )
    items = items[items["noun"] != ""]
    for role, column in GIVEN.items():
        others = events.loc[items["event"], role].to_numpy()
        items[column] = np.where(items["role"] == role, "", others)
    return score_table(items)


def scored_events(texts: Sequence[str], score_table: ScoreTable, scorer: object) -> pd.DataFrame:
    """`read_events` with a `score`: the mean of the roles', which `consensus`'s judge revises."""
    texts = list(map(plain_sentence, texts))  # for the judge too
    events = read_events(texts)
    roles = role_scores(events, score_table).groupby("event")
    scores = roles["score"].mean().reindex(events.index)
    of_roles = roles["note"].agg("; ".join).reindex(events.index, fill_value="")
    notes = events.pop("note") + "; " + of_roles.astype(str)
    if isinstance(scorer, Regression) and scorer.judge and (asked := [*filter(None, texts)]):
        is_asked = np.array(list(map(bool, texts)))
        notes[is_asked & scores.isna()] += "; so the language model judges the sentence alone"
        surprisals, fits = scorer.judge.surprisals(asked), logit(scores[is_asked].values)
        features = pd.DataFrame({"surprisal": surprisals, "roles": fits})
        weights = scorer.weights.table.query("role == 'event'").set_index("signal")
        sums = (features[weights.index] - weights["mean"]).fillna(0) @ weights["weight"]
        scores[is_asked] = expit(sums.to_numpy())
    joined = ["; ".join(filter(None, dict.fromkeys(note.split("; ")))) for note in notes]
    return events.assign(score=scores, note=joined)


def _event(trees: list[Sentence]) -> dict[str, str]:
    verbs = [token for tree in trees for token in tree if token.pos == "VERB"]
    if not verbs:
        return {"note": "the parser found no main verb"}
    main = _lowest(next((token for token in verbs if token.head is token), verbs[0]))
    clauses = [_lowest(v) for v in verbs if v.sentence == main.sentence and v.dep != "amod"]
    with_nouns = [each for each in dict.fromkeys([main, *clauses]) if _has_noun(each)]
    # In "she said that the thief opened the safe", only the opening can be scored.
    verb, *unread = with_nouns or [main]
    notes = ["only one sentence of the cell is read"] * (len(trees) > 1)
    notes += [f"the clause of {each.text!r} is not read" for each in unread]
    words = [verb.lemma, *(particle.text for particle in verb.dependents("prt")[:1])]
    event = {"verb": " ".join(words).lower()}
    for role, head in _arguments(verb):
        if not _is_common(head):
            notes.append(f"the {role} {head.text!r} is a name or a pronoun, and is not scored")
        elif role not in event:
            event[role] = _phrase(head)
    if len(event) == 1:
        notes.append("no common noun has a role")
    return event | {"note": "; ".join(notes)}


def _lowest(verb: Token) -> Token:
    """In "began to bake the bread", the event is the baking."""
    while not verb.dependents("dobj") and (lower := verb.dependents("xcomp")):
        verb = lower[0]
    return verb


def _is_common(head: Token) -> bool:
    return head.pos != "PRON" and (head.pos != "PROPN" or head.text.islower())


def _has_noun(verb: Token) -> bool:
    return any(_is_common(head) for _, head in _arguments(verb))


def _arguments(verb: Token) -> list[tuple[str, Token]]:
    found = [("patient", head) for head in objects(verb)]
    # In "was given a book", the subject is the one who gets it.
    subject = "agent" if not is_passive(verb) else "recipient" if found else "patient"
    found += [(subject, head) for head in subjects(verb)]
    found += [("agent", head) for by in verb.dependents("agent") for head in by.dependents("pobj")]
    found += [("recipient", head) for head in verb.dependents("dative") if head.pos != "ADP"]
    phrases = list(prepositional_objects(verb))
    for name, preposition, head in phrases:
        role = "recipient" if preposition.dep == "dative" else _ROLE_AFTER.get(name)
        if head.lemma.lower() in _TIMES or head.pos == "NUM":
            phrases += prepositional_objects(head)  # the parser hangs "in the barn" on "at dawn"
        elif role:
            found.append((role, head))
    return found


def _phrase(head: Token) -> str:
    """A noun's lemma, after the word before it if the vocabulary has the two as a compound."""
    noun, form = head.lemma.lower(), head.text.lower()
    counted = [each for name, _, each in prepositional_objects(head) if name == "of"]
    if noun in QUANTITIES.split("|") and counted and counted[0].pos == "NOUN":
        return _phrase(counted[0])
    if form in TWO_LEMMAS:
        return form  # the scorer knows better than the parser which is meant
    for word in head.dependents("compound", "amod"):
        compound = f"{word.text.lower()} {noun}"
        if word.index == head.index - 1 and f"{compound}-n" in shipped_vocabulary().row:
            return compound
    return noun
