from helpers.fit.regression.smoothed import damped as damped  # MOVED  # noqa
