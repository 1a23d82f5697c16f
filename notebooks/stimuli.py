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
# rolebook run stimuli -p file my_stimuli.csv --out report.html
# ```
#
# *Assumes nothing for the scores; [the lesson on ratings](ratings.ipynb) explains the comparison with people at the end. About 10 minutes. The
# manual says [what the table may look like](../book/commands.md#your-table).*

# %% tags=["parameters"]
file = ""  # your table; without one, an example
role = ""  # the role of every row, for a table without that column
methods = ""  # with commas; empty is quick, or smoothed if you name a space
space = ""  # to ask about one corpus: typedm, sddm, sddmx, or the path of your own
by = "condition"  # a column of yours whose groups are compared, if there is one
# For example: "verb=Predicate, noun=Filler"
columns = ""  # your own headings, each after our name for it and an equals sign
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
from helpers.fit import ThematicFit, compare, evaluate, frequency_baseline, lmi_baseline
from helpers.lessons import NAMES, em, say, show
from helpers.lessons.fit import (
    DATA,
    NO_WORD,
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
# A report is for sending on, so a warning is a plain line that names no folder.
warnings.simplefilter("always", UserWarning)
warnings.showwarning = lambda text, *_: print(str(text).replace(str(path), path.name))
try:
    table, items = read_stimuli(path, role or None, headings, sheet or None)
    items["rating"] = ratings_of(path, items)
except RolebookError as error:
    advice = "\nIn this notebook, write those options as: -p columns verb=1,noun=2"
    raise RolebookError(f"{error}{advice * ('-column' in str(error))}") from error
items = items[items["role"] != ""]  # a warning has named them
if items.empty:
    raise RolebookError(f"{path} has a header, but no stimuli.")
if out:
    check_out(Path(out).expanduser(), path)
names = methods.replace(",", " ").split() or [None]
models = [ThematicFit(space or None, name) for name in names]
memory = open_space(space or "typedm")

# %% [markdown]
# ## The scores

# %%
results = {NAMES[model.method]: model.score_table(items) for model in models}
main, scored = next(iter(results.items()))  # the first method gets a closer look

# %% tags=["remove-input"]
MOST_SHOWN = 40
source = (
    f"The table {em(path.name)}"
    if file
    else "Our example, whose ratings are **model-labelled**,"
)
verbs = items["verb"].str.lower().nunique()
say(
    f"{source} has {len(items):,} items and {verbs:,} verbs."
    + f" Here are the first {MOST_SHOWN}." * (len(items) > MOST_SHOWN)
)
scores = pd.DataFrame({name: result["score"] for name, result in results.items()})
words = items.dropna(axis=1, how="all")
show(words.join(scores).reset_index(names="line").head(MOST_SHOWN))
if out:
    made_by = {"method": models[0].method, "space": memory.name}
    save_table(with_scores(table, scored), Path(out).expanduser(), made_by=made_by)
    say(f"The scores of {main} are in {em(out)}, beside all your own columns.")

# %% [markdown]
# A column of scores is named after its method, by default [`quick`](design.ipynb).
# Compare scores within one method and one role, or ask `rolebook score --norms` for percentiles and predicted ratings. No score is a probability.
#
# ## What was missed, and why
#
# An item with an unknown word gets no score. For a name, try its kind: *city* for *Paris*.

# %% tags=["remove-input"]
covered = (f"{name} {n:,} ({n / len(items):.0%})" for name, n in scores.count().items())
say(f"The coverage is: {', '.join(covered)}.")
notes = pd.concat(results, names=["method", "line"]).query("note != ''").reset_index()
notes["scored"] = notes["score"].notna().map({True: "yes", False: "no"})
reasons = notes.groupby(["scored", "note"])["line"].agg(["nunique", "min"])
reasons.columns = ["items", "first line"]
if len(reasons):
    show(reasons.reset_index().head(MOST_SHOWN))

# %% [markdown]
# ## Your conditions
#
# Models of fit [favour common nouns](design.ipynb), and people do not. So compare conditions only if their nouns are
# about equally frequent. An item whose condition is blank or `NA` is left out here.

# %% tags=["remove-input"]
seen = scored.assign(group=scored["role"], frequency=float("nan"))
if memory.frequencies:
    seen["frequency"] = frequency_baseline(items, memory)["score"]
if heading := {name.strip().lower(): name for name in table}.get(by.strip().lower()):
    seen["group"] = table[heading].fillna("").astype(str).str.strip()
else:
    say(f"The table has no column {em(by)}, so we compare its roles.")
seen = seen[~seen["group"].isin(["", *NO_WORD])]
groups = seen.groupby("group", sort=False).agg(
    items=("noun", "size"), score=("score", "median"), count=("frequency", "median")
)
HEADINGS = {"score": "median score", "count": "median count of the noun"}
whole = groups.assign(count=groups["count"].map("{:,.0f}".format, "ignore"))
show(whole.rename(columns=HEADINGS).rename_axis(heading or "role").head(MOST_SHOWN))
if (counts := groups["count"]).max() > 2 * counts.min():
    say(
        f"**These groups are not alike:** the nouns of {em(counts.idxmax())} are over "
        f"twice as common as those of {em(counts.idxmin())}."
    )

drawn = seen.dropna(subset="score")[["verb", "role", "noun", "group", "score"]]
points = alt.Chart(drawn.sample(min(len(drawn), 2000), random_state=0)).encode(
    alt.X("score:Q", title=f"score by {main}"),
    alt.Y("group:N", sort=list(groups.index), title=heading or "role").axis(grid=True),
    alt.Color("role:N"),
    alt.Shape("role:N"),
    tooltip=["verb:N", "role:N", "noun:N", alt.Tooltip("score:Q", format=".2f")],
)
points = points.mark_point(filled=True, size=70, opacity=0.7)
if len(drawn) and len(groups) <= MOST_SHOWN:
    title = f"The group “{groups['score'].idxmax()}” scores highest"
    subtitle = "A point for each item, of 2,000 at most. One that strays from its group may need replacing."
    display(titled(points.properties(width=420, height=alt.Step(34)), title, subtitle))

# %% [markdown]
# ## Against your ratings
#
# Here each method stands beside two baselines, the noun's frequency and a plain lookup of the triple's LMI. An interval
# from a handful of verbs is not to be trusted. Then comes ρ for each role; `all` mixes roles whose scores may be on
# different scales. Last come the items on which score and rating are furthest apart. Read them: some are the model's
# faults, and some may be ambiguous items.

# %% tags=["remove-input"]
scores[NAMES["lmi"]] = lmi_baseline(items, memory)["score"]
if memory.frequencies:
    scores[NAMES["frequency"]] = frequency_baseline(items, memory)["score"]
rows = items.assign(participant=participants(path, table)).dropna(subset="rating")
with warnings.catch_warnings(action="ignore"):  # the report says it instead
    rated = averaged(rows.dropna(axis=1, how="all") if len(rows) else rows, path)
if len(rated) < len(rows):
    say(
        f"The table has {len(rows):,} ratings of {len(rated):,} items, so each item gets their mean. The raters' "
        f"split-half reliability is {rated.attrs['reliability']:.2f}, which is the usual ceiling for a method."
    )
overall = compare(rated, scores.loc[rated.index])[0].dropna(subset="rho")
if main not in overall["method"].tolist():
    say("With a column `rating` for three or more scored items, this part would run.")
else:
    best, others = overall.iloc[0], overall.iloc[1:]
    close = others.loc[~(others["p_corrected"] < 0.05), "method"]
    kind = overall["method"].isin(results).map({True: "method", False: "baseline"})
    display(
        intervals(
            overall[["method", "covered", "rho", "ci_low", "ci_high"]].assign(kind=kind, role="all roles"),
            "rho", "method", "role",
            f"These ratings cannot tell {best['method']} from {' or '.join(close)}" if len(close)
            else f"{best['method']} agrees best with the ratings, at ρ = {best['rho']:.2f}",
            "Each on the rated items that it covers, with 95% intervals from resampling verbs. A winner must lead every rival in a paired test.",
            "Spearman's ρ",
        )
    )  # fmt: skip
    judged = scored.loc[rated.index].assign(rating=rated["rating"])
    HEADINGS = {"rho": f"ρ of {main}", "ci_low": "interval from", "ci_high": "to"}
    show(evaluate(judged).rename(columns=HEADINGS))
    both = judged.dropna(subset="score")[["verb", "role", "noun", "rating", "score"]]
    above = 100 * (both["score"].rank(pct=True) - both["rating"].rank(pct=True))
    both["percentile of score, less that of rating"] = above.round().astype(int)
    show(both.loc[above.abs().nlargest(5).index].reset_index(names="line"))

# %% [markdown]
# Scores like these can screen a long list, and show which items need a second look. They do not replace a
# rating study: [see how widely the scores for different ratings overlap](results.ipynb).
