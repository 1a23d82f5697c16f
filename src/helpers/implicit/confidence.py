"""How far to trust an induced instance: a first look at the evidence, and the weights of it all."""

from collections.abc import Mapping
from math import log, log1p

from scipy.special import expit, logit

from helpers.implicit.gaps import Gap, antecedent
from helpers.implicit.guards import filler_votes, is_definite, plain_role, unsaid, with_same_roleset
from helpers.text.propositions import CORE
from helpers.text.syntax import is_passive

LOOKS = ("first", "second", "with the linker")
# For each of `LOOKS`, a logistic regression on `data/induced/tuning`. A test fits them again.
_TABLE: dict[str, tuple[float | None, ...]] = {
    "intercept": (-5.484, -5.559, -5.283),
    "plain-role": (1.731, 1.241, 1.455),
    "unsaid": (0.736, 0.691, 0.534),
    "edge": (0.378, 0.224, 0.217),
    "same roleset": (1.345, 1.250, 1.171),
    "other modifier": (0.912, 1.164, 1.215),
    "noun": (0.226, 0.041, 0.082),
    "noun as partner": (-0.049, -0.481, -0.387),
    "plural": (-0.552, -0.750, -0.733),
    "definite": (1.333, 1.213, 1.210),
    "indefinite": (0.476, 0.339, 0.455),
    "modified": (-0.531, -0.403, -0.376),
    "passive": (0.915, 0.769, 0.776),
    "name": (0.362, 0.316, 0.148),
    "distance": (-0.172, -0.187, -0.192),
    "mentions": (-0.188, -0.133, -0.029),
    "uses": (0.183, 0.147, 0.108),
    "told elsewhere": (0.564, 0.427, 0.216),
    "dissent": (-0.455, -0.415, -0.367),
    "both predicates": (None, -0.475, -0.593),
    "role confirmed": (None, 0.847, 0.765),
    "role margin": (None, 0.101, 0.106),
    "role filled": (None, -1.599, -1.575),
    "new roles": (None, -0.274, -0.247),
    "core roles": (None, -0.165, -0.228),
    "same event": (None, 0.464, 0.382),
    "link": (None, None, 0.061),
    "link's role": (None, None, 0.203),
    "overt mention": (None, None, -0.077),
    "names an event": (None, None, 0.164),
    "earlier mention": (None, None, 0.095),
}
WEIGHTS = {
    look: {name: weight for name, row in _TABLE.items() if (weight := row[column]) is not None}
    for column, look in enumerate(LOOKS)
}

WORTH_A_LOOK = 0.45  # below this at first, hardly an instance reaches the next threshold
MIN_CONFIDENCE = 0.72  # the highest that leaves 2,000 instances of the news
_INDEFINITE = ("a", "an", "any", "no", "another")


def had_second_look(evidence: Mapping[str, float]) -> bool:
    """Whether the neural models gave some of the evidence."""
    return WEIGHTS["second"].keys() - {"intercept"} <= evidence.keys()


def confidence(evidence: Mapping[str, float], hears_linker: bool = True) -> float:
    """The probability by the closest look that was taken."""
    look = "with the linker" if hears_linker else "second"
    weights = WEIGHTS[look if had_second_look(evidence) else "first"]
    known = {"intercept": 1.0, **evidence}
    return float(expit(sum(weight * known[name] for name, weight in weights.items())))


def first_look(gap: Gap) -> dict[str, float]:
    """Evidence that costs next to nothing: the two guards that pay, and features of the parses."""
    predicate, partner = gap.proposition.predicate, gap.partner.predicate
    is_noun = predicate.pos == "NOUN"
    articles = [token.lemma.lower() for token in predicate.dependents("det")]
    evidence = {
        "plain-role": plain_role(gap),
        "unsaid": unsaid(gap),
        "edge": logit(min(gap.weight, 0.999)),  # a weight of 1 has no logit
        "same roleset": gap.proposition.roleset == gap.partner.roleset,
        "other modifier": gap.role not in (*CORE, "ARGM-LOC", "ARGM-TMP"),
        "noun": is_noun,
        "noun as partner": partner.pos == "NOUN",
        "plural": predicate.tag == "NNS",
        "definite": is_noun and is_definite(predicate),
        "indefinite": is_noun and any(article in _INDEFINITE for article in articles),
        "modified": is_noun and bool(predicate.dependents("compound", "nmod", "amod")),
        "passive": not is_noun and is_passive(predicate),
        "name": gap.counterpart.head.pos == "PROPN",
        "distance": log(max(predicate.sentence - antecedent(gap, True).head.sentence, 1)),
        "mentions": log(len(gap.mentions)),
    }
    return {name: float(value) for name, value in (evidence | _other_uses(gap)).items()}


def _other_uses(gap: Gap) -> dict[str, float]:
    """How the two texts fill this role elsewhere."""
    uses = list(with_same_roleset(gap))
    votes = list(filler_votes(gap))
    is_told = any(agrees and use in gap.text.propositions for use, agrees in votes)
    dissent = sum(not agrees for _, agrees in votes)
    return {"uses": log(max(len(uses), 1)), "told elsewhere": is_told, "dissent": log1p(dissent)}
