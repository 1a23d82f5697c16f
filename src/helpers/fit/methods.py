"""Every method of thematic fit. A new one is a module with a `scorer`, and a row of `TABLE`."""

from importlib import import_module
from typing import NamedTuple

from helpers.errors import RolebookError, unknown
from helpers.fit.items import Scorer, Settings


class Method(NamedTuple):
    """A method's title in charts, the module that has its `scorer`, and the settings it uses."""

    title: str
    module: str  # imported on first use, since some need slow libraries
    uses_n: bool = False
    uses_language_model: bool = False
    reads_phrases: bool = False  # and both spellings, and the role recipient
    rivals: int | None = 1000  # how many it scores for a percentile; None for all

    def scorer(self, settings: Settings) -> Scorer:
        """The method, ready to score."""
        return import_module(self.module).scorer(settings)


TABLE = {
    "centroid": Method("Centroid", "helpers.fit.nearest", uses_n=True),
    "onebest": Method("OneBest", "helpers.fit.nearest", uses_n=True),
    "2clusters": Method("2Clusters", "helpers.fit.nearest", uses_n=True),
    "kclusters": Method("kClusters", "helpers.fit.nearest", uses_n=True),
    "em": Method("EM", "helpers.fit.nearest", uses_n=True),
    "nmf": Method("NMF", "helpers.fit.nearest", uses_n=True),
    "smoothed": Method("smoothed", "helpers.fit.smoothing.regression"),
    "blend": Method(
        "blend", "helpers.fit.smoothing.regression", uses_language_model=True, rivals=100
    ),
    "quick": Method("quick", "helpers.fit.pooled.scorer", reads_phrases=True, rivals=None),
    "consensus": Method(
        "consensus",
        "helpers.fit.pooled.scorer",
        uses_language_model=True,
        reads_phrases=True,
        rivals=100,
    ),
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


def check_options(methods: list[str], **options: object) -> None:
    """Refuse an option that none of the `methods` takes."""
    for option, value in options.items():
        field = "uses_language_model" if option == "language_model" else "uses_n"
        takers = [name for name, method in TABLE.items() if getattr(method, field)]
        if value is not None and set(takers).isdisjoint(methods):
            raise RolebookError(f"{option} goes with {', '.join(takers)}, not {methods[0]}.")
