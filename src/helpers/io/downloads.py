"""Download a file, with its progress, and try again where the server is only busy or slow."""

import sys
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from helpers.io.progress import tracked

_TRIES = 5
# About a minute in all. Where no connection can be made, the user is offline, and hears so at once.
RETRY = Retry(
    total=_TRIES - 1,
    connect=0,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=4,
    retry_after_max=120,
    raise_on_status=False,
)
SECONDS_OF_SILENCE = 30
_MEGABYTE = 1_000_000


def download(url: str, file: Path, what: str) -> None:
    """Save `url` as `file`."""
    with requests.Session() as session:
        session.mount(url, HTTPAdapter(max_retries=RETRY))
        # urllib3 answers for a request until its reply begins. One that breaks off starts again.
        for tries_left in reversed(range(_TRIES)):
            reply = session.get(url, stream=True, timeout=SECONDS_OF_SILENCE)
            reply.raise_for_status()
            try:
                with reply, file.open("wb") as saved:
                    saved.writelines(tracked(reply.iter_content(_MEGABYTE), f"MB of {what}"))
                break
            except requests.RequestException:
                if not tries_left:
                    raise
    print(f"Downloaded {what}: {file.stat().st_size / _MEGABYTE:.1f} MB.", file=sys.stderr)


def cause_of(error: OSError) -> str:
    """A word or two on why a download failed."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"status {error.response.status_code}"
    return error.strerror or type(error).__name__
