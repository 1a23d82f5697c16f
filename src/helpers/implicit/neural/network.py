from helpers.implicit.neural.model import LinkNetwork as Network  # MOVED  # noqa
