"""The `rolebook` process; `python -m rolebook` is the same."""

import gc
import signal
import sys


def run() -> None:
    """Run the command line and exit with its status."""
    # Searching the libraries' objects for garbage, at import and at exit, would be a
    # noticeable part of a short command.
    gc.set_threshold(200_000)
    # By default these end the process at once, and would leave its half-written drafts behind.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    from rolebook.cli import main

    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
