"""Check a run that can afford only some rows of its recorded tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from helpers.errors import RolebookError
from helpers.results import recorded


def check_rows(record: str, tables: Mapping[str, pd.DataFrame], tolerance: float) -> str:
    """Raise unless each row of `tables` is in the `record`, and otherwise say so in a sentence.

    Labels and counts must be equal, and the other figures within `tolerance`.
    """
    for name, fresh in tables.items():
        figures = list(fresh.select_dtypes("float"))
        stored = fresh.drop(columns=figures).merge(recorded(record, name))
        complete = 0 < len(fresh) == len(stored)
        if not (complete and np.allclose(fresh[figures], stored[figures], 0, tolerance, True)):
            raise RolebookError(f"This run's rows of {name} are unlike the record of {record}.")
    rows = sum(map(len, tables.values()))
    return f"The {rows} rows that this run computed agree with the record to within {tolerance}."
