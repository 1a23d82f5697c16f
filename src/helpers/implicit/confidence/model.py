from helpers.implicit.confidence import WEIGHTS as WEIGHTS  # MOVED  # noqa
from helpers.implicit.confidence import MIN_CONFIDENCE as MIN_CONFIDENCE  # MOVED  # noqa
