from helpers.memory.store import MATRIX_ARRAYS as ARRAYS  # MOVED  # noqa
from helpers.memory.store import MATRIX_FORMAT as MATRIX_FORMAT  # MOVED  # noqa
from helpers.memory.store import IMPORTED as NAME  # MOVED  # noqa
from helpers.memory.store import finish_matrix as finish_matrix  # MOVED  # noqa
