"""Every method of thematic fit. A new one is a module with a `scorer`, and a row of `TABLE`."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from helpers.errors import RolebookError, unknown
from helpers.fit.items import Scorer, Settings

_PROTOTYPES, _REGRESSION = "helpers.fit.prototypes", "helpers.fit.regression.scorer"
_OF_FILLERS, _OF_MODEL = ("n", "unit_length"), ("language_model",)
_FLAGS = {"n": "n (-n)", "language_model": "language_model (--language-model)"}


class Method(NamedTuple):
    """A method's title in charts, the module that has its `scorer`, and the options it takes."""

    title: str
    module: str  # imported on first use, since some need slow libraries
    options: tuple[str, ...] = ()
    reads_phrases: bool = False  # and both spellings, and the role recipient
    rivals: int | None = 1000  # how many it has time to score for a percentile; None for all

    def scorer(self, settings: Settings) -> Scorer:
        """The method, ready to score."""
        return import_module(self.module).scorer(settings)


TABLE = {
    "centroid": Method("Centroid", _PROTOTYPES, _OF_FILLERS),
    "onebest": Method("OneBest", _PROTOTYPES, _OF_FILLERS),
    "2clusters": Method("2Clusters", _PROTOTYPES, _OF_FILLERS),
    "kclusters": Method("kClusters", _PROTOTYPES, _OF_FILLERS),
    "em": Method("EM", _PROTOTYPES, _OF_FILLERS),
    "nmf": Method("NMF", _PROTOTYPES, _OF_FILLERS),
    "smoothed": Method("smoothed", _REGRESSION),
    "quick": Method("quick", _REGRESSION, reads_phrases=True, rivals=None),
    "consensus": Method("consensus", _REGRESSION, _OF_MODEL, reads_phrases=True, rivals=100),
}
METHODS = tuple(TABLE)
# The claims of Greenberg, Sayeed and Demberg (2015) are about these, and no method ever joins them.
PAPER_METHODS = ("centroid", "onebest", "2clusters", "kclusters")


def method_name(method: str) -> str:
    """One of `METHODS`, from its name in any letter case."""
    name = str(method).strip().lower()
    if name not in TABLE:
        raise unknown("method", method, TABLE)
    return name


def default_method(space: object) -> str:
    """`quick`; but whoever names a space gets the best method that reads that corpus alone."""
    return "quick" if space is None else "smoothed"


def check_options(methods: Sequence[str], **options: object) -> None:
    """Refuse an option that was given, if none of the `methods` takes it."""
    for option, value in options.items():
        takers = [name for name, method in TABLE.items() if option in method.options]
        if value is not None and set(takers).isdisjoint(methods):
            raise RolebookError(
                f"The option {_FLAGS.get(option, option)} is not used by {' or '.join(methods)}. "
                f"Leave it out, or name a method that takes it: {', '.join(takers)}."
            )
