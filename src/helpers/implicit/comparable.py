from rolebook.texts.comparable import Article as Article  # MOVED  # noqa
from rolebook.texts.comparable import LEAST_COSINE as LEAST_COSINE  # MOVED  # noqa
from rolebook.texts.comparable import comparable_pairs as comparable_pairs  # MOVED  # noqa
from rolebook.texts.comparable import dated as dated  # MOVED  # noqa
