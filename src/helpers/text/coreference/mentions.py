from helpers.text.phrases import Mention as Mention  # MOVED  # noqa
from helpers.text.phrases import without_aside as without_aside  # MOVED  # noqa
