"""Download a file, with its progress, and try again where the server is only busy or slow."""

import sys
import time
from pathlib import Path

import pooch
from requests import HTTPError, RequestException
from tqdm import tqdm
from urllib3.exceptions import MaxRetryError

WAITS = (2, 10, 30, 60)  # seconds before each new try
LONGEST_WAIT = 120  # whatever the server asks for
SECONDS_OF_SILENCE = 30
_PASSING = (408, 429, 500, 502, 503, 504)


def download(url: str, file: Path, what: str) -> None:
    """Save `url` as `file`. A terminal gets a running count of the bytes, and a log one line."""
    fetch = pooch.HTTPDownloader(timeout=SECONDS_OF_SILENCE, chunk_size=1 << 16)
    for wait in (*WAITS, None):
        try:
            with (
                file.open("wb") as plain,
                tqdm.wrapattr(
                    plain, "write", desc=f"Downloading {what}", disable=None, leave=False
                ) as counted,
            ):
                fetch(url, counted, None)
            print(f"Downloaded {what}: {file.stat().st_size / 1e6:.1f} MB.", file=sys.stderr)
            return
        except RequestException as error:
            if wait is None or not _may_pass(error):
                raise
            asked = "" if error.response is None else error.response.headers.get("Retry-After", "")
            wait = min(int(asked), LONGEST_WAIT) if asked.isdecimal() else wait
            print(
                f"Could not get {what} ({cause_of(error)}). Trying again in {wait} s.",
                file=sys.stderr,
            )
            time.sleep(wait)


def cause_of(error: OSError) -> str:
    """A word or two on why a download failed."""
    if isinstance(error, HTTPError) and error.response is not None:
        return f"status {error.response.status_code}"
    return error.strerror or type(error).__name__


def _may_pass(error: RequestException) -> bool:
    if error.response is not None:
        return error.response.status_code in _PASSING
    # That error means that no connection was made. Someone who is offline should hear so at once.
    return not any(isinstance(reason, MaxRetryError) for reason in error.args)
