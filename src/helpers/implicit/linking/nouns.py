from helpers.implicit.linking.preferences import KINDS as KINDS  # MOVED  # noqa
from helpers.implicit.linking.preferences import PREPOSITIONS as PREPOSITIONS  # MOVED  # noqa
from helpers.implicit.linking.preferences import kind_of_phrase as kind_of_phrase  # MOVED  # noqa
