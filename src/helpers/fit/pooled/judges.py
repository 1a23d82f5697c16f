from helpers.fit.regression.consensus import Judges as Judges  # MOVED  # noqa
