"""Induce the book's data set from its whole news source."""

import shlex
from pathlib import Path

import pandas as pd

from helpers.errors import unknown
from helpers.implicit.dataset import INDUCED_FORMAT, write_induced
from helpers.implicit.recipe import Recipe, recipe_of
from helpers.io.manifests import check_replaceable
from helpers.sources import catalogue
from helpers.text.parser import parser_name
from helpers.text.propositions import RoleLabeller
from rolebook.datasets.news import NEWS, read_news
from rolebook.texts.collection import induce_by_recipe
from rolebook.texts.comparable import LEAST_COSINE, comparable_pairs


def induce_source(
    source: str,
    recipe: Recipe,
    workers: int | None,
    out: Path | None,
    labeller: RoleLabeller,
) -> pd.DataFrame:
    """Induce from the whole news source, and with `out` store the data set there."""
    if source.lower() != NEWS:
        raise unknown("source of comparable texts", source, [NEWS])
    if out:
        check_replaceable(out, "induced", INDUCED_FORMAT)
    articles = read_news()
    pairs = comparable_pairs(articles)
    table, funnel = induce_by_recipe(
        [a.document for a in articles], pairs, recipe, workers, labeller
    )
    if out:
        flags = _flags(recipe)
        settings = {"least_cosine": LEAST_COSINE, "checks": recipe.checks}
        write_induced(
            out,
            table,
            source=NEWS,
            digest=catalogue()[NEWS].digest,
            command=shlex.join(["rolebook", "induce", "--source", NEWS, *flags, "--out", str(out)]),
            parser=parser_name(),
            labeller=labeller.digest,
            second_look=recipe.second_look and recipe.second_look.digest,
            settings=settings | {"min_confidence": recipe.min_confidence},
            articles=len(articles),
            events=pairs["event"].nunique(),
            funnel=funnel,
        )
    return table


def _flags(recipe: Recipe) -> list[str]:
    """The options that ask for a recipe."""
    usual = recipe_of(second_look=recipe.second_look)
    off = [name for name in usual.checks if name not in recipe.checks]
    flags = ["--model", "neural" if recipe.second_look else "linear"]
    for name in off if recipe.hears_linker else [*off, "linker"]:
        flags += ["--without", name]
    if recipe.min_confidence != usual.min_confidence:
        flags += ["--min-confidence", str(recipe.min_confidence)]
    return flags
