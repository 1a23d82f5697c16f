"""Options that commands of several kinds share."""

from typing import Annotated

from typer import Option

Format = Annotated[str, Option("--format", help="table, csv or json.")]
TextField = Annotated[str, Option(help="The key that holds the text, in JSON lines.")]
Workers = Annotated[int | None, Option(min=1, help="Default: as cores and memory allow.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster with this scheduler.")
]
