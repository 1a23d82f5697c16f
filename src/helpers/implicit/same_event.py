from helpers.implicit.second_look import SameEvent as SameEvent  # MOVED  # noqa
from helpers.implicit.second_look import same_event as same_event  # MOVED  # noqa
from helpers.implicit.second_look import EVENT_WEIGHTS as COEFFICIENTS  # MOVED  # noqa
from helpers.implicit.second_look import EVENT_INTERCEPT as INTERCEPT  # MOVED  # noqa
from helpers.implicit.second_look import EVENT_THRESHOLD as THRESHOLD  # MOVED  # noqa
