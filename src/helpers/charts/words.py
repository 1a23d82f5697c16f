"""Charts of words with their numbers: weights, cosines, scores, toy vectors."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from helpers.charts.theme import BLUE, DEEP_BLUE, GRID, INK, WIDTH, titled
from helpers.memory import bare


def bars(values: pd.Series, title: str, subtitle: str, axis: str) -> alt.TopLevelMixin:
    """A bar for each word in the index of `values`, the longest on top.

    Args:
        values: A number for each word.
        title: The point that the chart makes.
        subtitle: How to read it.
        axis: The label of the values' axis.
    """
    label = str(values.index.name or "word")
    data = pd.DataFrame({"word": [bare(str(w)) for w in values.index], "value": values.to_numpy()})
    chart = (
        alt.Chart(data.dropna(), width=WIDTH - 60, height=alt.Step(18))
        .mark_bar(color=BLUE, cornerRadiusEnd=2)
        .encode(
            alt.X("value:Q", title=axis),
            alt.Y("word:N", sort="-x", title=label),
            tooltip=[alt.Tooltip("word:N", title=label), alt.Tooltip("value:Q", format=".3f")],
        )
    )
    return titled(chart, title, subtitle)


def dots(table: pd.DataFrame, title: str, subtitle: str, axis: str) -> alt.TopLevelMixin:
    """A line for each word in the index of `table`, with a dot for each of its columns.

    Args:
        table: A row for each word.
        title: The point that the chart makes.
        subtitle: How to read it.
        axis: The label of the values' axis.
    """
    label, series = str(table.index.name or "word"), [str(column) for column in table]
    wide = table.set_axis(series, axis=1).rename(index=lambda word: bare(str(word)))
    data = wide.rename_axis("word").reset_index().melt("word", var_name="series").dropna()
    chosen = alt.selection_point(fields=["series"], bind="legend")
    scale = alt.Scale(domain=series)
    ticks = alt.Axis(tickMinStep=1) if (data["value"] >= 1).all() else alt.Axis(tickCount=7)
    chart = (
        alt.Chart(data, width=WIDTH - 60, height=alt.Step(20))
        .mark_point(filled=True, size=90)
        .encode(
            alt.X("value:Q", title=axis, axis=ticks),
            alt.Y("word:N", sort=list(wide.index), title=label, axis=alt.Axis(grid=True)),
            alt.Color("series:N", scale=scale, title=None),
            alt.Shape("series:N", scale=scale, title=None),
            opacity=alt.when(chosen).then(alt.value(0.9)).otherwise(alt.value(0.12)),
            tooltip=["word:N", "series:N", alt.Tooltip("value:Q", format=".3f")],
        )
        .add_params(chosen)
    )
    return titled(chart, title, subtitle)


def heatmap(
    table: pd.DataFrame, title: str, subtitle: str, legend: str, digits: int | None = None
) -> alt.TopLevelMixin:
    """A cell for each row and column of `table`, darker where the value is greater.

    With `digits`, each cell also shows its value.

    Args:
        table: Numbers, whose index and columns are the labels.
        title: The point that the chart makes.
        subtitle: How to read it.
        legend: What a value is.
        digits: Decimal places to show.
    """
    axes = str(table.index.name or "word"), str(table.columns.name or "word")
    rows, columns = ([bare(str(name)) for name in names] for names in (table.index, table.columns))
    cells = [
        (r, c, float(table.iat[i, j])) for i, r in enumerate(rows) for j, c in enumerate(columns)
    ]
    step = min(30 if digits is None else 38, 440 // len(columns)) or 1
    chart: alt.Chart | alt.LayerChart | alt.FacetChart
    chart = grid = (
        alt.Chart(pd.DataFrame(cells, columns=["row", "column", "value"]).dropna())
        .mark_rect()
        .encode(
            alt.X("column:N", sort=columns, title=axes[1], axis=alt.Axis(labelAngle=-50)),
            alt.Y("row:N", sort=rows, title=axes[0]),
            alt.Color("value:Q", title=legend)
            .scale(range=[GRID, DEEP_BLUE], interpolate="rgb")
            .legend(orient="right"),
            tooltip=["row:N", "column:N", alt.Tooltip("value:Q", title=legend, format=".3f")],
        )
        .properties(width=alt.Step(step), height=alt.Step(step))
    )
    if digits is not None:
        is_dark = alt.datum.value > float(table.min().min() + table.max().max()) / 2
        ink = alt.when(is_dark).then(alt.value("white")).otherwise(alt.value(INK))
        figures = alt.Text("value:Q", format=f".{digits}f")
        chart = grid + grid.mark_text(fontSize=11).encode(text=figures, color=ink)
    return titled(chart, title, subtitle)


def feature_bars(parts: pd.DataFrame, title: str, subtitle: str) -> alt.TopLevelMixin:
    """For each word in the index of `parts`, its columns stacked to either side of zero.

    Args:
        parts: A row for each word, and a column for each feature.
        title: The point that the chart makes.
        subtitle: How to read it.
    """
    label, features = str(parts.index.name or "word"), list(parts)
    wide = parts.loc[parts.sum(axis=1).sort_values(ascending=False).index].rename(index=bare)
    data = wide.rename_axis("word").reset_index().melt("word", var_name="feature")
    chosen = alt.selection_point(fields=["feature"], bind="legend")
    chart = (
        alt.Chart(data, width=WIDTH - 60, height=alt.Step(22))
        .mark_bar()
        .encode(
            alt.X("value:Q", title="what the feature adds to the sum"),
            alt.Y("word:N", sort=list(wide.index), title=label),
            alt.Color("feature:N", title=None).scale(domain=features).legend(columns=4),
            opacity=alt.when(chosen).then(alt.value(1)).otherwise(alt.value(0.15)),
            tooltip=["word:N", "feature:N", alt.Tooltip("value:Q", format="+.2f")],
        )
        .add_params(chosen)
    )
    return titled(chart, title, subtitle)


def plane(groups: Mapping[str, pd.DataFrame], title: str) -> alt.TopLevelMixin:
    """A ray from the origin for each row of each two-column table, coloured by its group.

    Args:
        groups: For each group, a table with a row for each word.
        title: The point that the chart makes.
    """
    data = pd.concat(groups, names=["kind", "word"])
    x_title, y_title = data.columns
    data = data.set_axis(["x", "y"], axis=1).reset_index()
    scale = alt.Scale(domain=[0, float(data[["x", "y"]].max().max()) * 1.15], nice=False)
    kinds = alt.Scale(domain=list(groups))
    base = alt.Chart(data).encode(
        alt.X("x:Q", title=x_title, scale=scale),
        alt.Y("y:Q", title=y_title, scale=scale),
        tooltip=["word:N", alt.Tooltip("x:Q", title=x_title), alt.Tooltip("y:Q", title=y_title)],
    )
    rays = base.mark_rule(strokeWidth=1.5, opacity=0.6).encode(
        alt.Stroke("kind:N", scale=kinds, legend=None), x2=alt.datum(0), y2=alt.datum(0)
    )
    tips = base.mark_point(filled=True, size=80, opacity=1).encode(
        alt.Color("kind:N", scale=kinds, title=None), alt.Shape("kind:N", scale=kinds, title=None)
    )
    names = base.mark_text(align="left", dx=7, dy=-6).encode(text="word:N")
    reading = "Each word is a vector. The narrower the angle between two, the greater their cosine."
    return titled((rays + tips + names).properties(width=340, height=340), title, reading)
