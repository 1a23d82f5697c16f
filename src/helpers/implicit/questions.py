from helpers.implicit.links import question_word as question_word  # MOVED  # noqa
