from helpers.fit.ratings import averaged as averaged  # MOVED  # noqa
