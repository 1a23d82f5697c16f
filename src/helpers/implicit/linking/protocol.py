from helpers.implicit.links import restored as restored  # MOVED  # noqa
from helpers.implicit.links import COLUMNS as COLUMNS  # MOVED  # noqa
from helpers.implicit.links import checked_confidence as checked_confidence  # MOVED  # noqa
from helpers.implicit.links import ArgumentLinker as ArgumentLinker  # MOVED  # noqa
