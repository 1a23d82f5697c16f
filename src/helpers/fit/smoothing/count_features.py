from helpers.fit.regression.smoothed import CountFeatures as CountFeatures  # MOVED  # noqa
