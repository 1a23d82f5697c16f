"""Commands that set scores against people's ratings."""

import warnings
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from rolebook.cli.fit_options import (
    Column,
    Columns,
    Fillers,
    LanguageModel,
    Methods,
    Out,
    Role,
    Sheet,
    SpaceName,
    delivery,
    headings,
    rated_items,
)
from rolebook.cli.options import Format

if TYPE_CHECKING:
    from helpers.fit import ThematicFit

app = Typer()

_SETS = "pado, mcrae, ferretti-instruments, ferretti-locations, greenberg, sp-10k or dtfit."
_RATINGS = f"A table with verb, role, noun and rating; or {_SETS}"


@app.command()
def evaluate(
    ratings: Annotated[str, Argument(help=_RATINGS)],
    role: Role = None,
    space: SpaceName = None,
    method: Methods = None,
    n: Fillers = None,
    language_model: LanguageModel = None,
    style: Format = "table",
    verb_column: Column = None,
    noun_column: Columns = None,
    role_column: Column = None,
    rating_column: Columns = None,
    participant_column: Column = None,
    sheet: Sheet = None,
    out: Out = None,
) -> None:
    """Correlate a method's scores with human ratings, role by role. The default is kclusters."""
    import pandas as pd

    from helpers.fit import evaluate
    from helpers.fit.methods import default_method

    deliver = delivery(style, out, ratings, space or "")
    columns = headings(verb=verb_column, role=role_column, participant=participant_column)
    items = rated_items(ratings, role, columns, noun_column, rating_column, sheet)
    models = _models(method or [default_method(space)], space, n, language_model)
    if items.attrs.get("has_score"):
        warnings.warn(
            f"This evaluates {' and '.join(models)}, and not the file's own column 'score'. For "
            f"that, run: rolebook compare {ratings} --scores {ratings}",
            stacklevel=1,
        )
    ceiling = {key: value for key, value in items.attrs.items() if key == "reliability"}
    tables = [
        evaluate(model.score_table(items)).assign(method=name, space=space or "typedm", **ceiling)
        for name, model in models.items()
    ]
    deliver(pd.concat(tables, ignore_index=True))


@app.command()
def compare(
    ratings: Annotated[list[str], Argument(help=_RATINGS)],
    method: Methods = None,
    scores: Annotated[
        list[Path] | None,
        Option(help="Your own predictions: a table with verb, role, noun and score. Repeatable."),
    ] = None,
    score_column: Annotated[
        list[str] | None, Option(help="The heading of the scores in those files. Repeatable.")
    ] = None,
    pairs: Annotated[bool, Option("--pairs", help="Print the test of each two instead.")] = False,
    role: Role = None,
    space: SpaceName = None,
    n: Fillers = None,
    language_model: LanguageModel = None,
    style: Format = "table",
    verb_column: Column = None,
    noun_column: Columns = None,
    role_column: Column = None,
    rating_column: Columns = None,
    participant_column: Column = None,
    sheet: Sheet = None,
    out: Out = None,
) -> None:
    """Compare methods, and your own scores, on the same ratings. The default method is quick."""
    import pandas as pd

    from helpers.fit import TEST_SETS, TUNING_SETS, compare
    from helpers.fit.methods import default_method
    from rolebook.cli.predictions import read_predictions, scores_for

    deliver = delivery(style, out, *ratings, *(scores or []), space or "")
    if score_column and not scores:
        raise RolebookError("--score-column names a column of a file that --scores gives.")
    columns = headings(verb=verb_column, role=role_column, participant=participant_column)
    sets = {}
    for name in dict.fromkeys(ratings):
        is_standard = name.strip().lower() in TEST_SETS + TUNING_SETS
        own = (
            (None, {}, None, None, None)
            if is_standard
            else (role, columns, noun_column, rating_column, sheet)
        )
        sets[name] = rated_items(name, *own)
    predictions: dict[str, pd.DataFrame] = {}
    for file in scores or []:
        names, nouns = score_column or ["score"], noun_column or [""]
        if file not in map(Path, ratings):
            parts = {name: read_predictions(file, name, role, {}, None) for name in names}
        elif len(nouns) not in (1, len(names)):
            raise RolebookError(
                "Give one --score-column for each --noun-column, in the same order."
            )
        else:  # it holds the ratings too, and is read in the same way
            parts = {}
            for name, noun in zip(names, cycle(nouns)):
                theirs = headings(verb=verb_column, role=role_column, noun=noun)
                parts[name] = read_predictions(file, name, role, theirs, sheet)
            if len(nouns) > 1:
                parts = {", ".join(names): pd.concat(parts.values(), ignore_index=True)}
        predictions |= {f"{file}: {n}" if score_column else str(file): p for n, p in parts.items()}
    models = _models(method or [default_method(space)], space, n, language_model)
    tables = []
    for name, items in sets.items():
        found = {label: scores_for(items, own) for label, own in predictions.items()}
        for label in (label for label, own in found.items() if own.isna().all()):
            warnings.warn(f"{label} scores none of the items of {name}.", stacklevel=1)
        found |= {label: model.score_table(items)["score"] for label, model in models.items()}
        summary, tests = compare(items, pd.DataFrame(found))
        if "reliability" in items.attrs:
            summary["reliability"] = items.attrs["reliability"]
        tables.append(tests if pairs else summary)
        tables[-1].insert(0, "ratings", name)
    deliver(pd.concat(tables, ignore_index=True))


@app.command()
def ratings(
    name: Annotated[str, Argument(help=_SETS)], style: Format = "table", out: Out = None
) -> None:
    """Write a standard set's items and ratings, for a model of your own to score."""
    from helpers.errors import unknown
    from helpers.fit import TEST_SETS, TUNING_SETS, load_ratings

    deliver = delivery(style, out)
    if name.strip().lower() not in TEST_SETS + TUNING_SETS:
        raise unknown("set of ratings", name, TEST_SETS + TUNING_SETS)
    deliver(load_ratings(name))


def _models(
    methods: list[str], space: str, n: int, language_model: str | None
) -> dict[str, "ThematicFit"]:
    """Each method once. A setting goes to the methods that use it, if any of them does."""
    from helpers.fit import ThematicFit
    from helpers.fit.methods import TABLE, method_name
    from helpers.memory import open_space

    chosen = {name: TABLE[name] for name in map(method_name, ",".join(methods).split(","))}
    memory, models = open_space(space or "typedm"), {}
    uses_n = any(method.uses_n for method in chosen.values())
    uses_model = any(method.uses_language_model for method in chosen.values())
    for name, method in chosen.items():
        own_n = n if method.uses_n or not uses_n else None
        own_model = language_model if method.uses_language_model or not uses_model else None
        models[name] = ThematicFit(memory, name, own_n, language_model=own_model)
    return models
