"""Pseudo-disambiguation: tell a filler seen in unseen text from a noun put in its place."""

import numpy as np
import pandas as pd

from helpers.memory import ROLE_LINKS, Space, bare
from helpers.memory.links import typedm_links
from helpers.text.parser import parse_tokenised
from helpers.text.sentences import sentences
from rolebook.datasets.propbank import read_treebank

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
    events["rival_from"] = "another verb"
    for _, own in events.groupby("verb"):
        for row, role in own["role"].iloc[::2].items():
            if len(others := own.loc[own["role"] != role, "noun"]):
                events.loc[row, ["rival", "rival_from"]] = random.choice(others), "another role"
    return events[events["noun"] != events["rival"]].reset_index(drop=True)
