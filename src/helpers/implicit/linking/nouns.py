from helpers.implicit.linking.preferences import PREPOSITIONS as PREPOSITIONS  # MOVED  # noqa
