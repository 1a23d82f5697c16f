from helpers.fit.regression.quick import QuickFeatures as QuickFeatures  # MOVED  # noqa
from helpers.fit.regression.quick import SIMILAR_VERBS as SIMILAR_VERBS  # MOVED  # noqa
