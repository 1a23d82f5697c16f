# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: rolebook,-jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
#   rolebook:
#     needs: []
#     result: scored
# ---

# %% [markdown]
# # Score your own stimuli
#
# **Will my items do?** Give this notebook a table of verbs, roles and nouns, and it writes a report: the
# scores, what it could not score and why, how your conditions differ, and how far the scores agree with any
# ratings that you have.
#
# ```bash
# rolebook run stimuli -p file my_stimuli.csv -p methods quick,smoothed --out report.html
# ```
#
# *Assumes nothing, though [the lesson on ratings](ratings.ipynb) explains the figures. About 10 minutes. The
# manual says [what the table may look like](../book/commands.md#your-table).*

# %% tags=["parameters"]
file = ""  # your table; without one, an example
role = ""  # the role of every row, for a table without that column
# The first gets a closer look.
methods = "smoothed,kclusters,quick"
space = "typedm"  # or sddm, sddmx, or the path of your own
by = "condition"  # a column of yours whose groups are compared, if there is one
# Your own headings, as in "verb=Predicate, noun=Filler".
columns = ""
sheet = ""  # of a workbook that has several tables
out = ""  # an .xlsx or .csv file that gets your table with the scores

# %% tags=["remove-input"]
import warnings
from pathlib import Path

import altair as alt
import pandas as pd
from IPython.display import display

from helpers import RolebookError
from helpers.charts import intervals, titled
from helpers.fit import (
    METHODS,
    ThematicFit,
    compare,
    evaluate,
    frequency_baseline,
    lmi_baseline,
)
from helpers.lessons import NAMES, em, one_of, say, show
from helpers.lessons.fit import (
    DATA,
    averaged,
    check_out,
    participants,
    ratings_of,
    read_stimuli,
    save_table,
    with_scores,
)
from helpers.memory import open_space

path = Path(file).expanduser() if file else DATA / "example_stimuli.csv"
pairs = [part.partition("=") for part in columns.split(",") if part.strip()]
headings = {ours: theirs for ours, _, theirs in pairs}
try:
    table, items = read_stimuli(path, role or None, headings, sheet or None)
except RolebookError as error:
    advice = (
        "\nIn this notebook those options are written as in: -p columns verb=1,noun=2"
    )
    raise RolebookError(f"{error}{advice * ('-column' in str(error))}") from error
items = items[items["role"] != ""]  # a warning has named them
if items.empty:
    raise RolebookError(f"{path} has a header, but no stimuli.")
if out:
    check_out(Path(out).expanduser(), path)
items["rating"] = ratings_of(path, items)
chosen = [one_of("method", name, METHODS) for name in methods.split(",")]
memory = open_space(space)
models = {NAMES.get(name, name): ThematicFit(memory, name) for name in chosen}

# %% [markdown]
# ## The scores

# %%
results = {name: model.score_table(items) for name, model in models.items()}
main, scored = next(iter(results.items()))

# %% tags=["remove-input"]
MOST_SHOWN = 40
say(
    (
        f"The table {em(path.name)} has"
        if file
        else "We wrote this example. Its ratings are **model-labelled**: no person gave them. It has"
    )
    + f" {len(items):,} items and {items['verb'].str.lower().nunique():,} verbs."
    + f" Here are the first {MOST_SHOWN}." * (len(items) > MOST_SHOWN)
)
scores = pd.DataFrame({name: result["score"] for name, result in results.items()})
words = items.dropna(axis=1, how="all")
show(words.join(scores).reset_index(names="line").head(MOST_SHOWN))
if out:
    save_table(with_scores(table, scored), Path(out).expanduser())
    say(f"The scores of {main} are in {em(out)}, beside all your own columns.")

# %% [markdown]
# Compare scores within one method and one role, or ask `rolebook score --norms` for percentiles. No score is a probability.
#
# ## What was missed, and why

# %% tags=["remove-input"]
covered = (
    f"{name} {own.count():,} ({own.notna().mean():.0%})" for name, own in scores.items()
)
say(f"The coverage is: {', '.join(covered)}.")
notes = pd.concat(results, names=["method", "line"]).query("note != ''").reset_index()
notes["scored"] = notes["score"].notna().map({True: "yes", False: "no"})
reasons = notes.groupby(["scored", "note"]).agg(
    items=("line", "nunique"), first_line=("line", "min")
)
if len(reasons):
    show(
        reasons.reset_index()
        .rename(columns={"first_line": "first line"})
        .head(MOST_SHOWN)
    )
    say(
        "`quick` and `consensus` read phrases and particle verbs, and the other methods only single words. "
        "For a name, try its kind: *city* for *Paris*."
    )

# %% [markdown]
# ## Your conditions
#
# The methods that we have tested [favour common nouns](soft_clusters.ipynb), and people did not. So compare conditions only if their nouns are about equally frequent.

# %% tags=["remove-input"]
seen = scored.assign(frequency=float("nan"))
if memory.frequencies:
    seen["frequency"] = frequency_baseline(items, memory)["score"]
own = {name.strip().lower(): name for name in table}.get(by.strip().lower())
seen["group"] = table[own].astype(str).str.strip() if own else seen["role"]
if not own:
    say(f"The table has no column {em(by)}, so we compare its roles.")
groups = seen.groupby("group", sort=False).agg(
    items=("noun", "size"),
    score=("score", "median"),
    frequency=("frequency", "median"),
)
HEADINGS = {"score": "median score", "frequency": "median count of the noun"}
show(groups.rename(columns=HEADINGS).reset_index(names=own or "role").head(MOST_SHOWN))

if groups["frequency"].max() > 2 * groups["frequency"].min():
    say(
        f"**These groups are not alike:** the nouns of {em(groups['frequency'].idxmax())} are "
        f"{groups['frequency'].max() / groups['frequency'].min():.1f} times as common as those of "
        f"{em(groups['frequency'].idxmin())}. [Match them](design.ipynb) before you compare their scores."
    )

drawn = seen.dropna(subset="score")[
    ["verb", "role", "noun", "group", "rating", "score"]
]
drawn = drawn.sample(min(len(drawn), 2000), random_state=0).sort_index()
base = alt.Chart(width=420).mark_point(filled=True, size=70, opacity=0.7)
base = base.encode(
    alt.X("score:Q", title=f"score by {main}"),
    alt.Color("role:N"),
    alt.Shape("role:N"),
    tooltip=["verb:N", "role:N", "noun:N", alt.Tooltip("score:Q", format=".2f")],
)
if len(drawn) and len(groups) <= MOST_SHOWN:
    rows = alt.Y("group:N", sort=list(groups.index), title=own or "role").axis(
        grid=True
    )
    display(
        titled(
            base.encode(rows).properties(data=drawn, height=alt.Step(34)),
            f"The group “{groups['score'].idxmax()}” scores highest",
            "A point for each item, of 2,000 at most. Point at one that strays from its group: it may need replacing.",
        )
    )

# %% [markdown]
# ## Against your ratings

# %% tags=["remove-input"]
rivals = results | {NAMES["lmi"]: lmi_baseline(items, memory)}
if memory.frequencies:
    rivals[NAMES["frequency"]] = frequency_baseline(items, memory)
rows = items.assign(participant=participants(path, table)).dropna(subset="rating")
with warnings.catch_warnings(action="ignore"):  # the report says it instead
    rated = averaged(rows.dropna(axis=1, how="all") if len(rows) else rows, path)
lines = rated.index
overall, tests = compare(
    rated, pd.DataFrame({n: r["score"] for n, r in rivals.items()}).loc[lines]
)
if len(rated) < len(rows):
    say(
        f"The table has {len(rows):,} ratings of {len(rated):,} items, so each item gets their mean. The raters' split-half reliability "
        f"is {rated.attrs['reliability']:.2f}: about the ρ that a second group of raters would reach, and the usual ceiling for a method."
    )
overall = overall.dropna(subset="rho")
if main not in overall["method"].tolist():
    say(
        "With a column `rating` for three or more scored items, this part would give Spearman's ρ."
    )
else:
    best, others = overall.iloc[0], overall.iloc[1:]
    close = others.loc[~(others["p_corrected"] < 0.05), "method"]
    overall["kind"] = (
        overall["method"].isin(results).map({True: "method", False: "baseline"})
    )
    display(
        intervals(
            overall[["method", "kind", "covered", "rho", "ci_low", "ci_high"]].assign(role="all roles"), "rho", "method", "role",
            f"These ratings cannot tell {best['method']} from {' or '.join(close)}" if len(close)
            else f"{best['method']} agrees best with the ratings, at ρ = {best['rho']:.2f}",
            f"Each on the rated items that it covers, of {len(rated):,}, with 95% intervals from resampling verbs. A winner must lead every rival in a paired test.",
            "Spearman's ρ",
        )
    )  # fmt: skip
    show(others[["method", "behind", "behind_low", "behind_high", "p_corrected"]], 3)
    judged = scored.loc[lines].assign(rating=rated["rating"])
    show(evaluate(judged))
    say(
        f"The first table says how far each rival is behind {best['method']}. The second has {main} for each role; `all` mixes roles whose scores may be on different scales. An interval from a handful of verbs is not to be trusted. "
        "Last, the items on which score and rating are furthest apart, in percentiles. Read them: some are "
        "the model's faults, and some may be ambiguous items."
    )
    both = judged.dropna(subset="score")[["verb", "role", "noun", "rating", "score"]]
    ranks = 100 * both[["rating", "score"]].rank(pct=True)
    both["score is above rating by"] = (
        (ranks["score"] - ranks["rating"]).round().astype(int)
    )
    worst = both["score is above rating by"].abs().nlargest(5).index
    show(both.loc[worst].reset_index(names="line"))

# %% [markdown]
# Scores like these can screen a long list, and show which items need a second look. They do not replace a
# rating study: [see how widely the scores for different ratings overlap](results.ipynb).
