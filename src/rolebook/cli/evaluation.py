"""Commands that set scores against people's ratings."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError, unknown
from rolebook.cli import fit_options as options

if TYPE_CHECKING:
    import pandas as pd

app = Typer()

_SETS = "pado, mcrae, ferretti-instruments, ferretti-locations, greenberg, sp-10k or dtfit."
_RATINGS = f"A table with verb, role, noun and rating; or {_SETS}"
MethodNames = Annotated[list[str] | None, Option(help=f"{options.METHODS} Repeatable.")]


@dataclass
class RatingsOptions(options.TableOptions):
    """How a user's table of ratings is laid out."""

    participant_column: options.Column = None

    def read(self, ratings: str) -> "pd.DataFrame":
        """A standard set or a file. Several columns of nouns each go with one of ratings."""
        import pandas as pd

        from helpers.fit.ratings import averaged, load_ratings
        from helpers.fit.stimuli import read_rated_stimuli

        raters = options.headings(participant=self.participant_column)
        layouts = [columns | raters for columns in self.layouts()]
        if len(layouts) == 1 or _is_standard(ratings):
            return load_ratings(ratings, self.role, columns=layouts[0], sheet=self.sheet)
        if not self.rating_column:
            raise RolebookError("Give one --rating-column for each --noun-column, in that order.")
        path = Path(ratings).expanduser()
        parts = [read_rated_stimuli(path, self.role, columns, self.sheet) for columns in layouts]
        return averaged(pd.concat(parts, ignore_index=True), path)


@app.command()
@options.grouped
def evaluate(
    ratings: Annotated[str, Argument(help=_RATINGS)],
    scoring: options.ModelOptions,
    layout: RatingsOptions,
    output: options.OutputOptions,
    method: MethodNames = None,
) -> None:
    """Correlate a method's scores with human ratings, role by role."""
    import pandas as pd

    from helpers.fit import evaluate

    deliver = output.delivery(ratings, scoring.space_name)
    items, models = layout.read(ratings), scoring.models(options.listed(method))
    if items.attrs.get("has_score"):
        warnings.warn(
            f"This evaluates {' and '.join(model.method for model in models)}, and not the file's "
            f"own column 'score'. For that, run: rolebook compare {ratings} --scores {ratings}",
            stacklevel=1,
        )
    tables = [evaluate(model.score_table(items)).assign(method=model.method) for model in models]
    table = pd.concat(tables, ignore_index=True).assign(space=scoring.space_name)
    deliver(table.assign(**_ceiling(items)), made_by={})  # each row names its method and space


@app.command()
@options.grouped
def compare(
    ratings: Annotated[list[str], Argument(help=_RATINGS)],
    scoring: options.ModelOptions,
    layout: RatingsOptions,
    output: options.OutputOptions,
    method: MethodNames = None,
    scores: Annotated[
        list[Path] | None,
        Option(help="Your own predictions: a table with verb, role, noun and score. Repeatable."),
    ] = None,
    score_column: Annotated[
        list[str] | None, Option(help="The heading of the scores in those files. Repeatable.")
    ] = None,
    pairs: Annotated[bool, Option("--pairs", help="Print the test of each two instead.")] = False,
) -> None:
    """Compare methods, and your own scores, on the same ratings."""
    import pandas as pd

    from helpers.fit import compare
    from rolebook.cli.predictions import read_predictions, scores_for

    deliver = output.delivery(*ratings, *(scores or []), scoring.space_name)
    if score_column and not scores:
        raise RolebookError("--score-column names a column of a file that --scores gives.")
    sets = _rated_sets(ratings, layout, has_scores=bool(scores))
    predictions: dict[str, pd.DataFrame] = {}
    for file in scores or []:
        # A file that holds the ratings too is laid out as they are.
        its_layout = layout if file in map(Path, ratings) else options.TableOptions(layout.role)
        predictions |= read_predictions(file, score_column, its_layout)
    models = scoring.models(options.listed(method))

    tables = []
    for name, items in sets.items():
        columns = scores_for(items, name, predictions)
        columns |= {model.method: model.score_table(items)["score"] for model in models}
        summary, tests = compare(items, pd.DataFrame(columns))
        table = tests if pairs else summary.assign(**_ceiling(items))
        table.insert(0, "ratings", name)
        tables.append(table)
    deliver(pd.concat(tables, ignore_index=True), made_by={"space": scoring.space_name})


@app.command()
@options.grouped
def ratings(name: Annotated[str, Argument(help=_SETS)], output: options.OutputOptions) -> None:
    """Write a standard set's items and ratings, for a model of your own to score."""
    from helpers.fit import TEST_SETS, TUNING_SETS, load_ratings

    deliver = output.delivery()
    if not _is_standard(name):
        raise unknown("set of ratings", name, TEST_SETS + TUNING_SETS)
    deliver(load_ratings(name))


def _is_standard(ratings: str) -> bool:
    from helpers.fit import TEST_SETS, TUNING_SETS

    return ratings.strip().lower() in TEST_SETS + TUNING_SETS


def _rated_sets(
    ratings: list[str], layout: RatingsOptions, has_scores: bool
) -> dict[str, "pd.DataFrame"]:
    """The layout is for the user's files. If none has a use for it, a standard set refuses it."""
    is_used = not all(map(_is_standard, ratings)) or (
        has_scores and layout == RatingsOptions(layout.role)
    )
    return {
        name: (RatingsOptions() if is_used and _is_standard(name) else layout).read(name)
        for name in dict.fromkeys(ratings)
    }


def _ceiling(items: "pd.DataFrame") -> dict[str, float]:
    """The raters' reliability as a column, if the file had a row for each of them."""
    return {"reliability": items.attrs["reliability"]} if "reliability" in items.attrs else {}
