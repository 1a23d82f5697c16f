"""Commands that score thematic fit."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from rolebook.cli import fit_options as options
from rolebook.cli.options import Format

app = Typer()

MethodName = Annotated[str | None, Option(help=options.METHODS)]
Norms = Annotated[bool, Option("--norms", help="Add percentile, frequency and length.")]
Explain = Annotated[
    bool, Option("--explain", help="Add the cluster that won, or what each feature adds.")
]


@app.command()
@options.grouped
def fit(
    verb: str,
    role: Annotated[str, Argument(help=options.ROLES)],
    nouns: list[str],
    scoring: options.ModelOptions,
    method: MethodName = None,
    given: options.Given = None,
    explain: Explain = False,
    norms: Norms = False,
    style: Format = "table",
) -> None:
    """Score how well each noun fits a verb's role."""
    import pandas as pd

    from helpers.fit.context import GIVEN
    from helpers.fit.items import reasons
    from helpers.memory.roles import any_role

    deliver = options.OutputOptions(style).delivery()
    role, others = any_role(role), options.given_nouns(given)
    (model,) = scoring.models([method])
    model.check_verb(verb)
    context = {GIVEN[other]: noun for other, noun in others.items()}
    items = pd.DataFrame({"verb": verb, "role": role, "noun": nouns} | context)
    table = model.score_table(items, norms=norms)
    if explain:
        table = table.join(reasons([model.explain(verb, role, noun, others) for noun in nouns]))
    deliver(table, made_by={"method": model.method, "space": scoring.space_name})


@app.command()
@options.grouped
def score(
    file: Annotated[Path, Argument(help="A table with the columns verb, role and noun.")],
    scoring: options.ModelOptions,
    layout: options.TableOptions,
    output: options.OutputOptions,
    method: MethodName = None,
    norms: Norms = False,
    sentence_column: Annotated[
        list[str] | None, Option(help="Score the whole sentences in this column. Repeatable.")
    ] = None,
) -> None:
    """Add a score and a note to each row of your table."""
    from helpers.fit.stimuli import NORMED, read_sentences, read_stimuli
    from helpers.io.tables import with_columns

    deliver = output.delivery(file, scoring.space_name)
    if sentence_column and (norms or layout != options.TableOptions(sheet=layout.sheet)):
        raise RolebookError(
            "The verb and the roles are read from the sentence, so --sentence-column goes with "
            "none of --role, --norms and the other columns."
        )
    results = {}
    if sentence_column:
        table, columns = read_sentences(file, sentence_column, layout.sheet)
        (model,) = scoring.models([method])
        for name, sentences in zip(sentence_column, columns, strict=True):
            results[name] = model.score_sentences(sentences).set_axis(table.index)
    else:
        read = [read_stimuli(file, layout.role, each, layout.sheet) for each in layout.layouts()]
        table, added = read[0][0], [*(NORMED if norms else ["score"]), "note"]
        (model,) = scoring.models([method])
        for name, (_, items) in zip(layout.noun_column or [""], read, strict=True):
            results[name] = model.score_table(items, norms=norms)[added]
    for name, result in results.items():
        table = with_columns(table, result.add_suffix(f"_{name}") if len(results) > 1 else result)
    deliver(table, made_by={"method": model.method, "space": scoring.space_name})
