"""The `rolebook` process; `python -m rolebook` is the same."""

import gc
import sys


def run() -> None:
    """Run the command line and exit with its status."""
    # Searching the libraries' objects for garbage, at import and at exit, would be a
    # noticeable part of a short command.
    gc.set_threshold(200_000)
    from rolebook.cli import main

    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
