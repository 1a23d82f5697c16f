from helpers.fit.regression.blend import open_model as open_model  # MOVED  # noqa
