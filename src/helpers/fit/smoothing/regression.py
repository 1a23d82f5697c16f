from helpers.fit.regression.blend import MethodFeatures as MethodFeatures  # MOVED  # noqa
