"""The weights of `quick` and `consensus`. No test set is read here, nor DTFit's ratings."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from helpers.fit.context import context_of
from helpers.fit.events import read_events, role_scores
from helpers.fit.items import Item
from helpers.fit.pooled.features import QuickFeatures
from helpers.fit.pooled.judges import Judges
from helpers.fit.pooled.scorer import find
from helpers.fit.pooled.vocabulary import shipped_vocabulary
from helpers.fit.ratings import dtfit_events, load_ratings
from helpers.fit.smoothing.clozes import forms_of
from helpers.fit.smoothing.weights import CONSTANT, WEIGHTS_FORMAT, Weights, contributions
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.memory import bare, open_space
from helpers.memory.links import typedm_links
from helpers.stats import spearman
from rolebook.datasets.tne import read_tne

_JUDGED = ["yes or no", "noun after verb", "verb after noun"]
_EQUAL = ["association", "related to verb", "like the phrase"]
_TUNED = [*_EQUAL, "prototype", "borrowed", "noun frequency"]
# For the roles that SP-10K rates; and for the others, whose features count alike.
TUNED = {"quick": _TUNED, "consensus": _TUNED + _JUDGED}
SHARES = {
    "quick": dict.fromkeys(_EQUAL, 1.0),
    # The left-to-right model is one judge, with two features.
    "consensus": dict.fromkeys(_EQUAL, 1.0) | dict(zip(_JUDGED, (1, 0.5, 0.5), strict=True)),
}
CONTEXT = {"quick": ["related to context"], "consensus": ["related to context", "noun in context"]}
CONTEXT_WEIGHT = 0.5  # for one standard deviation, shared by the context's features
SWAPS = 150  # events of each kind
FOLDS = 5
_COLUMNS = ["role", "signal", "weight", "mean", "spread"]


def train(out: Path, sample: int | None = None) -> Path:
    """Tune the weights, and write them with their figures in cross-validation."""
    check_replaceable(out, "weights", WEIGHTS_FORMAT)
    judges, quick = Judges(), QuickFeatures(open_space("typedm"))

    def measured(table: pd.DataFrame) -> pd.DataFrame:
        typed = map(Item, table["verb"], table["role"], table["noun"], context_of(table))
        found = [find(quick.vocabulary, item) for item in typed]
        items = [each.item for each in found if each.known]
        features = quick.of(items).join(judges.of(items)).assign(item=pd.Series(items))
        return table.join(
            features.set_axis(table.index[[each.known for each in found]]), how="inner"
        )

    rated = measured(load_ratings("sp-10k").groupby("role").head(sample or 2000))
    # DTFit's words give the other features their scale, as stimuli that people wrote.
    events = dtfit_events().drop(columns="rating").groupby("role").head(sample or 300)
    plain, in_context = measured(events[["verb", "role", "noun"]]), measured(events)
    weights = {name: fit_weights(name, rated, plain, in_context) for name in TUNED}
    figures = [row for name in TUNED for row in _cross_validated(name, rated)]

    def score_table(table: pd.DataFrame) -> pd.DataFrame:
        own = measured(table)
        parts = contributions(Weights(weights["consensus"]), own, own["item"].tolist())
        return own.assign(score=expit(parts.to_numpy().sum(axis=1)))

    swaps = held_out_swaps(sample)
    texts = [*swaps["sentence"], *swaps["reversal"]]
    roles = role_scores(read_events(texts), score_table).groupby("event")["score"].mean()
    of_events, won = _event_weights(judges.of_sentences(texts).assign(roles=logit(roles)), swaps)
    weights["consensus"] = pd.concat([weights["consensus"], of_events])

    tables = {"weights": pd.concat(own.assign(idea=name) for name, own in weights.items())}
    tables["tuning"] = pd.DataFrame(figures + won, columns=["idea", "role", "cases", "figure"])
    with staged_folder(out) as draft:
        for name, table in tables.items():
            table.round(5).to_csv(draft / f"{name}.csv", index=False, lineterminator="\n")
        write_manifest(
            draft,
            "weights",
            WEIGHTS_FORMAT,
            sources=["sp-10k", "dtfit", "tne"],
            settings={"space": "typedm", "sample": sample, "language_model": judges.model.name},
            command="rolebook train --model pooled --out data/models/pooled",
        )
    return out


def fit_weights(
    method: str, rated: pd.DataFrame, plain: pd.DataFrame, in_context: pd.DataFrame
) -> pd.DataFrame:
    """A row for each feature of each role, and of the context."""
    rows = [r for role, own in rated.groupby("role") for r in _tuned(role, own, TUNED[method])]
    shares = SHARES[method]
    for role, own in [*plain.groupby("role"), ("recipient", plain)]:
        rows.append((role, CONSTANT, 0.0, 0.0, 1.0))
        for name in TUNED[method]:
            share, spread = shares.get(name, 0) / sum(shares.values()), own[name].std()
            rows.append((role, name, share / spread, own[name].mean(), spread))
    for name in CONTEXT[method]:
        share, spread = CONTEXT_WEIGHT / len(CONTEXT[method]), in_context[name].std()
        rows.append(("context", name, share / spread, in_context[name].mean(), spread))
    return pd.DataFrame(rows, columns=_COLUMNS)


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


def _tuned(role: str, rated: pd.DataFrame, names: list[str]) -> list[tuple]:
    """A logistic regression. A rating of 7 in 10 counts as 0.7 of a yes and 0.3 of a no."""
    mean, spread = rated[names].mean(), rated[names].std()
    values, target = ((rated[names] - mean) / spread).to_numpy(), rated["rating"].to_numpy() / 10
    model = LogisticRegression(C=0.1).fit(
        np.vstack([values, values]), np.repeat([1, 0], len(target)), np.r_[target, 1 - target]
    )
    rows = zip(names, model.coef_[0] / spread, mean, spread, strict=True)
    return [(role, CONSTANT, model.intercept_[0], 0.0, 1.0), *((role, *row) for row in rows)]


def _cross_validated(method: str, rated: pd.DataFrame) -> list[tuple]:
    """ρ with the ratings, for verbs that the weights have not seen."""
    rows = []
    for role, own in rated.groupby("role"):
        sums = np.empty(len(own))
        for seen, unseen in GroupKFold(FOLDS).split(own, groups=own["verb"]):
            table = pd.DataFrame(_tuned(role, own.iloc[seen], TUNED[method]), columns=_COLUMNS)
            parts = Weights(table).contributions(own.iloc[unseen], [role] * len(unseen))
            sums[unseen] = parts.sum(axis=1)
        rows.append((method, role, len(own), spearman(sums, own["rating"])))
    return rows


def _event_weights(features: pd.DataFrame, swaps: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple]]:
    """Weights that put a sentence above its reversal, and how often each feature alone does."""
    mean, spread = features.mean(), features.std()
    values = ((features - mean) / spread).fillna(0).to_numpy()
    leads = values[: len(swaps)] - values[len(swaps) :]
    model = LogisticRegression(C=0.1, fit_intercept=False)
    model.fit(np.vstack([leads, -leads]), np.repeat([1, 0], len(leads)))
    # Pairs settle only the ratios. The sum gets the scale of one feature.
    weights = model.coef_[0] / abs(model.coef_[0]).sum()
    rows = zip(["event"] * len(mean), mean.index, weights / spread, mean, spread, strict=True)
    wins = (
        pd.DataFrame(leads * np.sign(weights), columns=mean.index).assign(all=leads @ weights) > 0
    )
    figures = [
        (name, f"event with a second {kind}", len(own), own[name].mean())
        for kind, own in wins.groupby(swaps["kind"])
        for name in own
    ]
    return pd.DataFrame(rows, columns=_COLUMNS), figures
