"""Pseudo-disambiguation: events of unseen text, each against one with a noun changed or swapped."""

import numpy as np
import pandas as pd

from helpers.fit.regression.consensus import forms_of
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.memory import ROLE_LINKS, Space, bare
from helpers.memory.links import typedm_links
from helpers.text.parser import parse_tokenised
from helpers.text.sentences import sentences
from rolebook.datasets.propbank import read_treebank
from rolebook.datasets.tne import read_tne

SWAPS = 150  # events of each kind
_ROLE_OF = {link: role for role, links in ROLE_LINKS.items() for link in links}


def held_out_events(space: Space) -> pd.DataFrame:
    """The distinct `verb`, `role` and `noun` of the English Web Treebank, with a `rival` for each.

    The treebank is no part of our corpus, and its test split is not read. `agent` is the subject
    that a patient had, if any. Only words that `space` has are kept. Rivals are fillers too, so
    that frequency cannot tell them apart. Where it can, every other event takes one from another
    role of its verb, and the rest take one from the same role of any verb.
    """
    words = [each.words for split in ("train", "dev") for each in read_treebank(split)[0]]
    rows = []
    for sentence in sentences(parse_tokenised(words)):
        links = [e for e in typedm_links(sentence) if e.dependent in space and e.head in space]
        agents = {(e.link, e.head): bare(e.dependent) for e in links}
        for noun, link, verb, _ in links:
            if link in _ROLE_OF and verb.endswith("-v"):
                agent = agents.get((verb, noun), "") if link == "obj" else ""
                rows.append((bare(verb), _ROLE_OF[link], bare(noun), agent))
    events = pd.DataFrame(rows, columns=["verb", "role", "noun", "agent"])
    events = events.drop_duplicates(["verb", "role", "noun"])
    random = np.random.default_rng(0)
    events["rival"] = events.groupby("role")["noun"].transform(random.permutation)
    for _, of_verb in events.groupby("verb"):
        for row, role in of_verb["role"].iloc[::2].items():
            if len(others := of_verb.loc[of_verb["role"] != role, "noun"]):
                events.loc[row, "rival"] = random.choice(others)
    return events[events["noun"] != events["rival"]].reset_index(drop=True)


def held_out_swaps(sample: int | None = None) -> pd.DataFrame:
    """Events of TNE's training texts, which are no part of our corpus, as plain sentences.

    A person acts on another or on a thing, and the `reversal` swaps the two.
    """
    words, rows = shipped_vocabulary(), []
    classes = words.nouns["class"]
    for text, _ in read_tne("train", sample):
        for link in (each for sentence in text.sentences for each in typedm_links(sentence)):
            agent, verb, patient = link.dependent, link.link, link.head
            is_known = verb.endswith("-v") and verb in words.row and verb not in ("be-v", "have-v")
            if is_known and classes.get(agent) == "person" and agent != patient:
                rows.append((bare(agent), bare(verb), bare(patient), classes.get(patient)))
    events = pd.DataFrame(rows, columns=["agent", "verb", "patient", "kind"]).drop_duplicates()
    events = events[events["kind"].isin(["person", "artefact"])].sample(frac=1, random_state=0)
    events = events.groupby("verb").head(4).groupby("kind").head(SWAPS).reset_index(drop=True)
    verbs = [forms_of(verb)["VBD"] for verb in events["verb"]]
    events["sentence"] = "The " + events["agent"] + " " + verbs + " the " + events["patient"] + "."
    events["reversal"] = "The " + events["patient"] + " " + verbs + " the " + events["agent"] + "."
    return events
