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
#     needs: [saarland-ratings]
#     result: correlations
# ---

# %% [markdown]
# # Experiment: do clustered prototypes fit better?
#
# Greenberg, Sayeed and Demberg (2015) report that several prototypes of a role predict human ratings
# better than one. Is that so in spaces of our size? **Over all four sets of ratings we find no difference,
# and what gain there is lies in instruments and locations.** In the mean of the three spaces, kClusters
# leads Centroid by {glue:text}`overall:.3f` in ρ on all items (95% interval {glue:text}`overall_low:.3f` to
# {glue:text}`overall_high:.3f`). On instruments it leads by {glue:text}`instruments:.3f`
# ({glue:text}`instruments_low:.3f` to {glue:text}`instruments_high:.3f`), which is not significant once we
# correct for the number of claims. On all items, a baseline that only looks the triple up is ahead of
# every prototype: {glue:text}`lmi:.2f` in TypeDM, against {glue:text}`kclusters:.2f` for kClusters.
# [The lesson](../results.ipynb) discusses these results.
#
# *A default run recomputes the main table and the chart, in about a minute.*

# %% tags=["parameters"]
space = "all"  # the three shipped spaces; or one space, by its name or its path
n = 20  # how many fillers make the prototypes
full = False  # also the tuning sets, the other tables and the claims, in ten minutes
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; only a full run can

# %% tags=["hide-input"]
from dataclasses import asdict
from functools import cache
from itertools import product

import pandas as pd

from helpers.charts import intervals
from helpers.fit import (
    PAPER_METHODS,
    TEST_SETS,
    TUNING_SETS,
    ThematicFit,
    evaluate,
    frequency_baseline,
    lmi_baseline,
    load_ratings,
)
from helpers.lessons import NAMES, say, show
from helpers.memory import SPACES, open_space
from helpers.results import recorded_tables
from helpers.stats import contrast, correlation, mean_test, paired_test
from rolebook.records import check_rows, report

tables, of_claims = recorded_tables("thematic_fit"), recorded_tables("claims")

# %% tags=["glue"]
from helpers.lessons import glue
from helpers.results import recorded

found = recorded("verdicts", "verdicts").query("part == 'thematic fit'")
found = found.set_index("name")
narrow, broad = found.loc["kclusters-instruments"], found.loc["kclusters-overall"]
pooled = recorded("thematic_fit", "correlations")
pooled = pooled.query("ratings == 'merged' and role == 'all'")
pooled = pooled.pivot_table("rho", "space", "method")
assert broad.ci_low < 0 < broad.ci_high and found.ci_low["roles"] > 0
assert narrow.verdict == "too little data"
assert (pooled.idxmax(axis=1) == "lmi").all()
glue(
    instruments=narrow.difference,
    instruments_low=narrow.ci_low,
    instruments_high=narrow.ci_high,
    overall=broad.difference,
    overall_low=broad.ci_low,
    overall_high=broad.ci_high,
    lmi=pooled.loc["typedm", "lmi"],
    kclusters=pooled.loc["typedm", "kclusters"],
    claims=len(found),
    hold=(found["verdict"] == "holds").sum(),
)

# %% [markdown]
# ## Method
#
# Each of the paper's four methods scores every rated item in each space. So do two baselines: the noun's
# frequency, which ignores the verb, and the triple's own LMI, which ignores similarity. A space that was
# imported from a file has no frequencies, and goes without the first.
#
# We keep every row of the ratings, repeats included, so that our counts match the published ones. The
# paper has four sets, and also pools them (*All four* below). Greenberg's is a fifth, which was published later.

# %% tags=["compute"]
is_shipped = str(space).lower() == "all"
opened = map(open_space, SPACES if is_shipped else [space])
spaces = {memory.name: memory for memory in opened}
names = [*TEST_SETS, *TUNING_SETS] if full else TEST_SETS
items = pd.concat(
    [load_ratings(name).assign(ratings=name) for name in names], ignore_index=True
)
sets = {name: items[items["ratings"] == name] for name in names}
merged = items[items["ratings"].isin(TEST_SETS[:4])]
instruments = sets["ferretti-instruments"]

BASELINES = {"frequency": frequency_baseline, "lmi": lmi_baseline}
has_frequencies = all(memory.frequencies for memory in spaces.values())
baselines = [*BASELINES] if has_frequencies else ["lmi"]


@cache
def scores(space, method, size=None):
    """A score for each item, or NaN. With a size of its own, only for instruments."""
    if space == "average":
        return (scores("typedm", method) + scores("sddm", method)) / 2
    if method in BASELINES:
        return BASELINES[method](items, spaces[space])["score"]
    model = ThematicFit(spaces[space], method, size or n)
    scored = model.score_table(instruments if size else items)
    return scored["score"].reindex(items.index)


say("These are the rated instruments of *eat*, with kClusters' score in each space.")
eaten = instruments.query("verb == 'eat'").sort_values("rating", ascending=False)
eaten = eaten.assign(**{name: scores(name, "kclusters") for name in spaces})
show(eaten[["noun", "rating", *spaces]].rename(columns=NAMES))

# %% [markdown]
# ## The main table
#
# This is our version of the paper's Table 3: Spearman's ρ between scores and ratings, over the items that have a score.

# %% tags=["compute"]
systems = list(product(spaces, [*PAPER_METHODS, *baselines]))
cells = [(system, *part) for system in systems for part in sets.items()]
cells += [(system, "merged", merged) for system in systems]
rows = []
for (name, method), ratings, part in cells:
    labels = {"space": name, "ratings": ratings, "method": method}
    by_role = evaluate(part.assign(score=scores(name, method)))
    rows += [labels | row for row in by_role.to_dict("records")]
fresh = {"correlations": pd.DataFrame(rows)}
tables |= fresh

if not is_shipped or n != 20:
    say(
        f"**This table and the chart are this run's: {', '.join(spaces)}, with n = {n}.** "
        "The figures in the prose are those of the recorded run."
    )

# %% tags=["hide-input"]
correlations = tables["correlations"]
overall = correlations.query("role == 'all' and ratings not in @TUNING_SETS")
overall = overall.replace(NAMES).rename(columns={"ratings": "ρ on"})
show(overall.pivot_table("rho", ["space", "method"], "ρ on", sort=False))

# %% [markdown]
# ## Is the difference more than noise?
#
# The paper has no test of significance. We compare two methods on the items that both cover, and
# resample whole verbs, since the items of one verb share its prototypes.

# %% tags=["compute"]
pairs = [(method, "centroid") for method in PAPER_METHODS[1:]]
pairs += [("kclusters", rival) for rival in ["onebest", *baselines]]
rows = []
for name, ratings, (first, second) in product(spaces, TEST_SETS, pairs):
    if full or (first, second) == ("kclusters", "centroid"):
        part = sets[ratings]
        both = [scores(name, method)[part.index] for method in (first, second)]
        test = paired_test(*both, part["rating"], groups=part["verb"])
        labels = {"space": name, "ratings": ratings, "first": first, "second": second}
        rows.append(labels | asdict(test))
tables["comparisons"] = fresh["comparisons"] = pd.DataFrame(rows)

# %% tags=["hide-input"]
gains = tables["comparisons"].query("first == 'kclusters' and second == 'centroid'")
ahead, behind = (gains["ci_low"] > 0).sum(), (gains["ci_high"] < 0).sum()
intervals(
    gains.drop(columns=["first", "second"]).replace(NAMES),
    "difference",
    "ratings",
    "space",
    f"kClusters is clearly ahead in {ahead} of {len(gains)} cases, and behind in {behind}",
    "Paired differences with 95% intervals. One is clear if its interval leaves out zero.",
    "ρ of kClusters less ρ of Centroid",
)

# %% [markdown]
# ## The paper's claims, one by one
#
# We turn each conclusion of the paper into a set of comparisons, each signed so that the paper expects it
# to be positive. We test their **mean**, so that a claim gets one test however many comparisons it makes.
#
# We also count the comparisons that point the paper's way. All must, or most where the paper says only "generally" or
# "in a majority of cases". [One rule](verdicts.ipynb) then turns these tests into verdicts.
#
# Three claims need a reading of their own. That SDDM does "nearly as well" as TypeDM we take to mean no
# more than 0.05 behind. OneBest's peak, as the number of fillers *n* grows, is taken where the paper found it, since any noisy curve of ours
# has a highest point. And two spaces cover the *same* items if no item is covered by only one.


# %% tags=["hide-input"]
def lead(first, second, section):
    """A comparison's terms: a sign, a system, the rival whose items it shares, and where."""
    return [(1, first, second, section), (-1, second, first, section)]


def times(factor, terms):
    return [(factor * sign, *rest) for sign, *rest in terms]


def mean_of(comparisons):
    terms = [term for comparison in comparisons.values() for term in comparison]
    return times(1 / len(comparisons), terms)


def leads(winners, losers, where, among=SPACES):
    return {
        f"{NAMES[a]} − {NAMES[b]}, {NAMES[s]}, {section}": lead((s, a), (s, b), section)
        for section, a, b, s in product(where, winners, losers, among)
    }


def gain(space, where):
    return mean_of(leads(["kclusters"], ["centroid"], where, [space]))


def at_every_n(a, b):
    return {
        f"{NAMES[s]}, n = {size}": lead((s, a, size), (s, b, size), "instruments")
        for s, size in product(PLOTTED, SIZES)
    }


def gap(method, size):
    return lead(("typedm", method, size), ("sddmx", method, size), "instruments")


def over_typedm(space):
    return {s: lead((space, "centroid"), ("typedm", "centroid"), s) for s in BY_SET}


# The sections of the paper's Table 3, and the curves of its Figure 3.
BY_SET, BY_ROLE, ALL = ["Padó", "McRae"], ["instruments", "locations"], "all four sets"
SECTIONS = {
    "Padó agents": "ratings == 'pado' and role == 'agent'",
    "Padó patients": "ratings == 'pado' and role == 'patient'",
    "McRae agents": "ratings == 'mcrae' and role == 'agent'",
    "McRae patients": "ratings == 'mcrae' and role == 'patient'",
    "instruments": "role == 'instrument'",
    "locations": "role == 'location'",
    "Padó": "ratings == 'pado'",
    "McRae": "ratings == 'mcrae'",
    ALL: "rating.notna()",
}
PLOTTED, CURVES = ["typedm", "sddmx"], ["centroid", "onebest", "kclusters"]
SIZES, PEAKS = range(10, 51), {"typedm": 34, "sddmx": 13}
CLUSTERING = ["2clusters", "kclusters"]

CLAIMS = {
    "kclusters-overall": (
        "On all sets together, kClusters beats Centroid in every space",
        leads(["kclusters"], ["centroid"], [ALL]),
    ),
    "smoothing-overall": (
        "On all sets together, kClusters beats OneBest in every space",
        leads(["kclusters"], ["onebest"], [ALL]),
    ),
    "onebest-overall": (
        "On all sets together, OneBest beats Centroid in every space",
        leads(["onebest"], ["centroid"], [ALL]),
    ),
    "smoothing-mostly": (
        "kClusters beats OneBest in most cells of Table 3",
        leads(["kclusters"], ["onebest"], SECTIONS),
    ),
    **{
        f"{method}-{section}": (
            f"On {section}, {NAMES[method]} beats Centroid in every space",
            leads([method], ["centroid"], [section]),
        )
        for section, method in product(BY_ROLE, ["kclusters", "onebest"])
    },
    "pado-patients": (
        "On Padó's patients, both clustering methods beat Centroid in every space",
        leads(CLUSTERING, ["centroid"], ["Padó patients"]),
    ),
    "mcrae-patients": (
        "On McRae's patients, both clustering methods beat Centroid in TypeDM",
        leads(CLUSTERING, ["centroid"], ["McRae patients"], ["typedm"]),
    ),
    "pado-agents": (
        "On Padó's agents, Centroid is the best method",
        leads(["centroid"], PAPER_METHODS[1:], ["Padó agents"]),
    ),
    "roles": (
        "Clustering helps more on instruments and locations than on agents and patients",
        {NAMES[s]: gain(s, BY_ROLE) + times(-1, gain(s, BY_SET)) for s in SPACES},
    ),
    "kclusters-every-n": (
        "On instruments, kClusters beats OneBest at every n",
        at_every_n("kclusters", "onebest"),
    ),
    "onebest-every-n": (
        "On instruments, OneBest beats Centroid at every n",
        at_every_n("onebest", "centroid"),
    ),
    "onebest-peak": (
        "On instruments, OneBest falls from its peak as n grows",
        {
            f"{NAMES[s]}, n = {peak} − n = 50": lead(
                (s, "onebest", peak), (s, "onebest", 50), "instruments"
            )
            for s, peak in PEAKS.items()
        },
    ),
    "typedm-instruments": (
        "On instruments, TypeDM generally beats SDDMX",
        {f"{NAMES[m]}, n = {size}": gap(m, size) for m, size in product(CURVES, SIZES)},
    ),
    "gap": (
        "On instruments, clustering cuts TypeDM's lead over SDDMX",
        {
            f"n = {size}": gap("centroid", size) + times(-1, gap("kclusters", size))
            for size in SIZES
        },
    ),
    "sddmx-locations": (
        "On locations, SDDMX beats TypeDM with every method",
        {
            NAMES[m]: lead(("sddmx", m), ("typedm", m), "locations")
            for m in PAPER_METHODS
        },
    ),
    "sddm-close": (
        "On agents and patients, SDDM is within 0.05 of TypeDM",
        over_typedm("sddm"),
    ),
    "average": (
        "On agents and patients, the average of TypeDM's and SDDM's scores beats TypeDM",
        over_typedm("average"),
    ),
    "pado-easier": (
        "Every system does better on Padó than on McRae",
        {
            f"{NAMES[m]}, {NAMES[s]}": [
                (1, (s, m), (s, m), "Padó"),
                (-1, (s, m), (s, m), "McRae"),
            ]
            for m, s in product(PAPER_METHODS, SPACES)
        },
    ),
}
GENERALLY = {"smoothing-mostly", "roles", "typedm-instruments", "gap"}
MARGINS = {"sddm-close": 0.05}


# %% tags=["compute", "hide-input"]
@cache
def shared_scores(system, rival, section):
    """A system's scores, for the items of a section that its rival covers too."""
    part = merged.query(SECTIONS[section])
    return scores(*system).where(scores(*rival).notna())[part.index]


def tested(terms):
    signed = [
        (sign, shared_scores(*rest).reindex(merged.index)) for sign, *rest in terms
    ]
    return contrast(signed, merged["rating"], groups=merged["verb"])


def rho_of(system, rival, section):
    values = shared_scores(system, rival, section)
    part = merged.loc[values.index]
    return asdict(correlation(values, part["rating"], part["verb"]))


def judged(claim, text, test, agree, of=1):
    needs, margin = "most" if claim in GENERALLY else "all", MARGINS.get(claim, 0.0)
    counts = {"needs": needs, "margin": margin, "comparisons": of, "agree": agree}
    return {"claim": claim, "text": text, **counts, **asdict(test)}


def chosen_k(name):
    """With under 12 fillers, VRC lacks the whole range to choose from."""
    model = ThematicFit(spaces[name], "kclusters", n)
    for role in merged.drop_duplicates(["verb", "role"]).itertuples():
        fit = model.explain(role.verb, role.role, role.noun)
        if len(fit.fillers) >= min(n, 12):
            yield {"space": name, "verb": fit.verb, "k": len(fit.clusters)}


def claims_about_counts(chosen):
    many = chosen["k"].between(7, 9).astype(int) - chosen["k"].between(3, 6)
    test = mean_test(many, chosen["verb"])
    text = "VRC picks 7 to 9 clusters more often than 3 to 6"
    yield judged("vrc", text, test, int(test.difference > 0))

    covered = {s: scores(s, "centroid")[merged.index].notna() * 1 for s in SPACES}
    test = mean_test(covered["sddm"] - covered["typedm"], merged["verb"])
    text = "SDDM covers more items than TypeDM"
    yield judged("coverage", text, test, int(test.difference > 0))

    extra = covered["sddmx"] - covered["sddm"]
    test, same = mean_test(extra, merged["verb"]), not extra.any()
    text = "SDDM and SDDMX cover the same items"
    yield judged("same-coverage", text, test, int(same))


if full and is_shipped:
    means, rows = [], []
    for claim, (text, comparisons) in CLAIMS.items():
        tests = {label: tested(terms) for label, terms in comparisons.items()}
        rows += [{"claim": claim, "comparison": c, **asdict(tests[c])} for c in tests]
        agree = sum(test.difference > -MARGINS.get(claim, 0) for test in tests.values())
        mean = tested(mean_of(comparisons))
        means.append(judged(claim, text, mean, agree, len(tests)))
    chosen = pd.DataFrame(row for name in SPACES for row in chosen_k(name))
    of_claims["tests"] = pd.DataFrame([*means, *claims_about_counts(chosen)])
    of_claims["comparisons"] = pd.DataFrame(rows)
    of_claims["clusters"] = (
        chosen.groupby(["space", "k"]).size().reset_index(name="roles")
    )
    of_claims["sweep"] = pd.DataFrame(
        {"space": s, "method": m, "n": size}
        | rho_of((s, m, size), (s, m, size), "instruments")
        for s, m, size in product(PLOTTED, CURVES, SIZES)
    )
    of_claims["average"] = pd.DataFrame(
        {"section": section, "method": m, "space": s}
        | rho_of((s, m), ("average", m), section)
        for section in [*BY_SET, *BY_ROLE, ALL]
        for m, s in product(PAPER_METHODS, ["typedm", "sddm", "average"])
    )

# %% [markdown]
# In the three shipped spaces, {glue:text}`hold` of the {glue:text}`claims` claims hold. The verdicts are
# [corrected for the number of tests](verdicts.ipynb), so an interval above zero is not always enough. The last three rows are differences of shares, not of ρ.

# %% tags=["hide-input"]
verdict_on = recorded_tables("verdicts")["verdicts"].set_index("name")["verdict"]
readable = [
    {
        "claim": row.text,
        "verdict": verdict_on[row.claim],
        "comparisons that agree": f"{row.agree} of {row.comparisons}",
        "mean difference": row.difference,
        "95% interval": f"{row.ci_low:.3f} to {row.ci_high:.3f}",
    }
    for row in of_claims["tests"].itertuples()
]
show(pd.DataFrame(readable), 3)

# %% [markdown]
# Two remarks are left untested. That the figures on Padó "approach the ceiling" names no distance, and
# the clusters of *eat* are an example, which [the lesson on clustering](../clustering.ipynb) redraws.
#
# ## The record
#
# The lessons cannot show single items, so a full run also records the size of each set, why items have no
# score, and how kClusters' scores are spread at each rating. To replace the record:
#
# ```bash
# rolebook run experiments/thematic_fit -p full true -p record true
# ```


# %% tags=["compute", "hide-input"]
def coverage_of(name, ratings):
    part, memory = sets[ratings], spaces[name]
    covered = scores(name, "kclusters")[part.index].notna()
    missed = part[~covered]
    no_verb = missed["verb"].map(lambda verb: memory.lookup(verb, "v")).isna()
    no_noun = missed["noun"].map(memory.lookup).isna() & ~no_verb
    return {
        "space": name,
        "ratings": ratings,
        "items": len(part),
        "unknown_verb": no_verb.sum(),
        "unknown_noun": no_noun.sum(),
        "no_prototype": len(missed) - no_verb.sum() - no_noun.sum(),
        "unattested": (covered & scores(name, "lmi")[part.index].eq(0)).sum(),
    }


def bands_of(name, ratings):
    whole = sets[ratings]["rating"].round().astype(int)
    for rating, values in scores(name, "kclusters")[whole.index].groupby(whole):
        lower, median, upper = values.quantile([0.25, 0.5, 0.75])
        band = {
            "space": name,
            "ratings": ratings,
            "rating": rating,
            "items": len(values),
        }
        yield band | {"lower": lower, "median": median, "upper": upper}


if full:
    cases = list(product(spaces, TEST_SETS))
    fresh["coverage"] = pd.DataFrame(coverage_of(*case) for case in cases)
    fresh["bands"] = pd.DataFrame(row for case in cases for row in bands_of(*case))
    fresh["sets"] = pd.DataFrame(
        {
            "ratings": name,
            "use": "test" if name in TEST_SETS else "tuning",
            "items": len(part),
            "verbs": part["verb"].nunique(),
            "nouns": part["noun"].nunique(),
        }
        for name, part in sets.items()
    )

# %% tags=["compute"]
settings = {"space": space, "n": n, "full": full}
options = {"tolerance": 0.005, "in_full": {"full": True}, "record": record}
outcome = report("thematic_fit", fresh, settings, out=out, **options)
if is_shipped and n == 20 and not (full or record):
    outcome = check_rows("thematic_fit", fresh, options["tolerance"])
print(outcome)
if is_shipped and full:
    options |= {"notebook": "thematic_fit", "out": out and f"{out}/claims"}
    print(report("claims", of_claims, settings, **options))
