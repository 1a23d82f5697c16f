from helpers.text.tidying import mended as mended  # MOVED  # noqa
