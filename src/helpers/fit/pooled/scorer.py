from helpers.fit.regression.scorer import QuickRegression as Pooled  # MOVED  # noqa
from helpers.fit.regression.weights import POOLED as POOLED  # MOVED  # noqa
from helpers.fit.items import find as find  # MOVED  # noqa
