from helpers.text.lexicons import meaning_of as meaning_of  # MOVED  # noqa
