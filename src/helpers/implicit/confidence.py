"""How far to trust an induced instance: a first look at the evidence, and the weights of it all."""

from collections.abc import Mapping
from math import log, log1p

from scipy.special import expit, logit

from helpers.implicit.gaps import Gap, antecedent
from helpers.implicit.guards import filler_votes, is_definite, plain_role, unsaid, with_same_roleset
from helpers.text.propositions import CORE
from helpers.text.syntax import is_passive

# After the rereading, a core role goes to the linker, and any other to the `second` weights.
LOOKS = ("first", "reread", "second", "with the linker")
# For each of `LOOKS`, a logistic regression on `data/induced/tuning`. A test fits them again.
_TABLE: dict[str, tuple[float | None, ...]] = {
    "intercept": (-5.484, -7.944, -5.559, -2.342),
    "plain-role": (1.731, 2.135, 1.241, None),
    "unsaid": (0.736, 0.586, 0.691, 0.389),
    "edge": (0.378, 0.299, 0.224, 0.263),
    "same roleset": (1.345, 1.726, 1.250, None),
    "other modifier": (0.912, None, 1.164, None),
    "noun": (0.226, 0.315, 0.041, 0.395),
    "noun as partner": (-0.049, -0.136, -0.481, 0.010),
    "plural": (-0.552, -0.600, -0.750, -0.146),
    "definite": (1.333, 1.110, 1.213, 0.527),
    "indefinite": (0.476, 0.409, 0.339, -0.084),
    "modified": (-0.531, -0.486, -0.403, -0.173),
    "passive": (0.915, 0.806, 0.769, 0.358),
    "name": (0.362, 0.110, 0.316, -0.093),
    "distance": (-0.172, -0.229, -0.187, -0.152),
    "mentions": (-0.188, -0.017, -0.133, 0.067),
    "uses": (0.183, 0.354, 0.147, 0.341),
    "told elsewhere": (0.564, 0.533, 0.427, 0.157),
    "dissent": (-0.455, -0.564, -0.415, -0.456),
    "both predicates": (None, -0.196, -0.475, -0.540),
    "role confirmed": (None, 1.293, 0.847, None),
    "role margin": (None, 0.121, 0.101, 0.140),
    "role filled": (None, -2.112, -1.599, None),
    "new roles": (None, -0.206, -0.274, -0.296),
    "core roles": (None, -0.050, -0.165, 0.112),
    "same event": (None, None, 0.464, None),
    "link": (None, None, None, 0.238),
    "link's role": (None, None, None, 1.403),
}
WEIGHTS = {
    look: {name: weight for name, row in _TABLE.items() if (weight := row[column]) is not None}
    for column, look in enumerate(LOOKS)
}

WORTH_A_LOOK = 0.45  # below this, few candidates reach the next threshold, so none is looked at
MIN_CONFIDENCE = 0.72  # on the tuning events, four in five of the instances above it are right
_INDEFINITE = ("a", "an", "any", "no", "another")


def had_second_look(evidence: Mapping[str, float]) -> bool:
    """Whether the neural models gave some of the evidence."""
    return "role confirmed" in evidence


def confidence(evidence: Mapping[str, float]) -> float:
    """The probability by the closest look that was taken."""
    known = {"intercept": 1.0, **evidence}
    weights = next(each for each in reversed(WEIGHTS.values()) if each.keys() <= known.keys())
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
