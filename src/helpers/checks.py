"""The check that a student runs on their answer to an exercise."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from numbers import Real
from typing import Any

import numpy as np

__all__ = ["check"]


@contextmanager
def check() -> Iterator[Callable[..., None]]:
    """Say whether an answer is right: `with check() as expect: expect(double(2), 4)`.

    Numbers need agree only `within` 0.005. A wrong answer raises an error. A function that is
    not written yet stops nothing, so that a fresh copy of a lesson runs to its end.
    """
    # nbgrader gives no points to a cell that writes to standard error. So the warnings of a
    # right answer go to standard output, and the news of a missing answer does not.
    try:
        with redirect_stderr(sys.stdout):
            yield _expect
    except NotImplementedError:
        print("Not yet: the function above is still to be written.", file=sys.stderr)
    else:
        print("Right.")


def _expect(got: Any, wanted: Any, within: float = 0.005) -> None:
    if got is None and wanted is not None:
        raise AssertionError("your function returns nothing")
    if isinstance(wanted, Mapping) and not isinstance(got, Mapping):
        hint = "; call its .to_dict()" if hasattr(got, "to_dict") else ""
        raise AssertionError(f"expected a dict, but got a {type(got).__name__}{hint}")
    if not _same(_plain(got), _plain(wanted), within):
        raise AssertionError(f"expected {_plain(wanted)!r}, but got {_plain(got)!r}")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _same(got: Any, wanted: Any, within: float) -> bool:
    if isinstance(wanted, Mapping):
        alike = isinstance(got, Mapping) and got.keys() == wanted.keys()
        return alike and all(_same(got[key], wanted[key], within) for key in wanted)
    if isinstance(wanted, list | tuple):
        alike = isinstance(got, list | tuple) and len(got) == len(wanted)
        return alike and all(_same(*pair, within) for pair in zip(got, wanted, strict=True))
    if isinstance(wanted, Real) and isinstance(got, Real):
        return bool(np.isclose(float(got), float(wanted), 0, within, equal_nan=True))
    return type(_plain(got)) is type(wanted) and bool(got == wanted)
