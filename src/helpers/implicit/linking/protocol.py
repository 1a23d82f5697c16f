from helpers.implicit.links import restored as restored  # MOVED  # noqa
