"""More training data: the induced instances, and instances made by hiding GUM's pronouns."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pandas as pd

from helpers.implicit.dataset import SHIPPED, induced_manifest, load_induced
from helpers.implicit.linking.open_roles import Slot
from helpers.text import Chains, Discourse
from helpers.text.corpus import Document, read_corpus
from helpers.text.propositions import CORE, RoleLabeller
from rolebook.corpora.shards import analyse_all
from rolebook.datasets.annotated import Annotated, Case, Linked
from rolebook.datasets.gum import read_gum
from rolebook.datasets.overlap import overlaps_a_test
from rolebook.datasets.semeval import head_of

_PARAGRAPH_END = re.compile(r"\n\s*\n|\Z")


def induced_examples(
    labeller: RoleLabeller, sample: int | None = None, folder: Path = SHIPPED
) -> list[Linked]:
    """A data set's instances of core roles, in their articles; with `sample`, in the first few."""
    instances = load_induced(folder)
    articles = dict(list(instances[instances["role"].isin(CORE)].groupby("document"))[:sample])
    documents = [
        _up_to(document, articles[document.name]["sentence_end"].max())
        for document in read_corpus(induced_manifest(folder)["source"])
        if document.name in articles and not overlaps_a_test(document.text)
    ]
    return [_induced(text, articles[text.name]) for text in analyse_all(documents, labeller)]


def heuristic_examples(labeller: RoleLabeller) -> list[Linked]:
    """Silberer and Frank's (2012) recipe: hide a pronoun, and its chain has the antecedents."""
    return [_heuristic(text) for text in gum_for_training(labeller)]


def gum_for_training(labeller: RoleLabeller) -> list[Annotated]:
    """GUM's development and training texts, less any that another source tests on."""
    texts = read_gum("dev", labeller) + read_gum("train", labeller)
    return [each for each in texts if not overlaps_a_test(each.discourse.text)]


def _up_to(document: Document, offset: int) -> Document:
    """A linker never reads ahead, so what follows an article's last gap need not be parsed."""
    end = next(_PARAGRAPH_END.finditer(document.text, offset)).start()
    return replace(document, text=document.text[:end])


def _induced(discourse: Discourse, instances: pd.DataFrame) -> Linked:
    chains, cases = Chains([discourse]), []
    at = {proposition.predicate.start: proposition for proposition in discourse.propositions}
    tokens = [token for sentence in discourse.sentences for token in sentence]
    for row in instances.to_dict("records"):
        span = [t for t in tokens if row["antecedent_start"] <= t.start < row["antecedent_end"]]
        # Another processor may parse a sentence differently, and then the instance is lost.
        if (proposition := at.get(row["predicate_start"])) and (found := chains.at(head_of(span))):
            heads = frozenset(mention.head for mention in chains.of(found))
            cases.append(Case(Slot(proposition, row["role"]), heads, is_elsewhere=True))
    return Linked(discourse, cases, f"event {instances['event'].iloc[0]}")


def _heuristic(text: Annotated) -> Linked:
    chains, cases = defaultdict(set), []
    for head, mention in text.by_head.items():
        chains[mention.chain].add(head)
    for proposition in text.discourse.propositions:
        for argument in proposition.arguments:
            gold, head = text.by_head.get(argument.head), argument.head
            if gold and argument.role in CORE and head.tag in ("PRP", "PRP$"):
                heads = frozenset(chains[gold.chain] - {head})
                if any(other.start < head.start for other in heads):
                    others = tuple(each for each in proposition.arguments if each is not argument)
                    slot = Slot(replace(proposition, arguments=others), argument.role)
                    cases.append(Case(slot, heads, frozenset(argument.span)))
    return Linked(text.discourse, cases, text.discourse.name)
