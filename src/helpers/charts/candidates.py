"""Why a linker prefers one candidate to another."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from helpers.charts.theme import BLUE, FAINT_INK, ORANGE, titled


def candidate_scores(
    candidates: pd.DataFrame, groups: Sequence[str], title: str, subtitle: str
) -> alt.TopLevelMixin:
    """A row for each `antecedent`: what each group adds to its score, and its `probability`.

    A softmax sees only differences, so each group is drawn from its mean over these candidates.

    Args:
        candidates: One gap's rows of `Linker.explain`.
        groups: The columns that hold the groups of features.
        title: The point that the chart makes.
        subtitle: How to read it.
    """
    table = candidates.sort_values("probability", ascending=False)
    names = table["antecedent"].str.split().str.join(" ")
    names = names.where(names.str.len() <= 22, names.str[:21] + "…")
    # Two candidates may be one word, as two of "it" are.
    names += names.groupby(names).cumcount().map(lambda n: f" ({n + 1})" if n else "")
    parts = (table[[*groups]] - table[[*groups]].mean()).assign(candidate=names)
    long = parts.melt("candidate", var_name="group", value_name="score")
    rows = alt.Y("candidate:N", sort=names.tolist(), title=None)
    colour = alt.when(alt.datum.score > 0).then(alt.value(BLUE)).otherwise(alt.value(ORANGE))
    bars = (
        alt.Chart()
        .mark_bar()
        .encode(
            alt.X("score:Q", title=None).axis(tickCount=3, format="~g", labelFlush=True),
            rows.axis(None),
            color=colour,
            tooltip=["candidate:N", "group:N", alt.Tooltip("score:Q", format="+.2f")],
        )
    )
    zero = alt.Chart().mark_rule(color=FAINT_INK).encode(x=alt.datum(0))
    header = alt.Header(
        labelExpr="split(datum.value, ' ')", titleOrient="bottom", labelAnchor="middle"
    )
    column = alt.Column(
        "group:N",
        sort=[*groups],
        title="added to the score, against the mean candidate",
        header=header,
    )
    panels = alt.layer(zero, bars, data=long).properties(width=60, height=alt.Step(20))
    probabilities = (
        alt.Chart(table[["probability"]].assign(candidate=names), width=70, height=alt.Step(20))
        .mark_bar(color=BLUE)
        .encode(
            alt.X("probability:Q", title="probability")
            .scale(domain=[0, 1])
            .axis(tickCount=2, format="%"),
            rows,
            tooltip=["candidate:N", alt.Tooltip("probability:Q", format=".1%")],
        )
    )
    return titled(
        alt.hconcat(probabilities, panels.facet(column=column, spacing=10)), title, subtitle
    )
