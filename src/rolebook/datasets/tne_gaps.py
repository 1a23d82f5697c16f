from rolebook.datasets.tne import Gaps as Gaps  # MOVED  # noqa
