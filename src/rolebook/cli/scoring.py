"""Commands that score thematic fit."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from rolebook.cli import fit_options as options
from rolebook.cli.options import Format

if TYPE_CHECKING:
    import pandas as pd

app = Typer()

MethodName = Annotated[str | None, Option(help=options.METHODS)]
Norms = Annotated[
    bool, Option("--norms", help="Add percentile, frequency, length and a predicted rating.")
]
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
    words: Annotated[
        bool, Option("--words", help="A row for each word of a sentence, with its surprisal too.")
    ] = False,
    position_column: Annotated[
        str | None, Option(help="For --words, if your rows are words already: their numbers.")
    ] = None,
) -> None:
    """Add a score and a note to each row of your table."""
    from helpers.fit.stimuli import NORMED, read_stimuli
    from helpers.io.tables import with_columns
    from rolebook.cli.study_files import read_columns

    deliver = output.delivery(file, scoring.space_name)
    if sentence_column and (norms or layout != options.TableOptions(sheet=layout.sheet)):
        raise RolebookError(
            "The verb and the roles are read from the sentence, so --sentence-column goes with "
            "none of --role, --norms and the other columns."
        )
    if words or position_column:
        if not words or len(sentence_column or []) != 1:
            raise RolebookError("Word by word, give both --words and one --sentence-column.")
        headings = [*(sentence_column or []), *filter(None, [position_column])]
        table, made_by = _by_word(file, headings, layout.sheet, scoring, method)
        return deliver(table, made_by=made_by)
    results = {}
    if sentence_column:
        table, columns = read_columns(file, sentence_column, layout.sheet)
        (model,) = scoring.models([method])
        for name, sentences in zip(sentence_column, columns, strict=True):
            results[name] = model.score_sentences(sentences).set_axis(table.index)
    else:
        read = [read_stimuli(file, layout.role, each, layout.sheet) for each in layout.layouts()]
        table, added = read[0][0], [*NORMED, "note"]
        (model,) = scoring.models([method])
        for name, (_, items) in zip(layout.noun_column or [""], read, strict=True):
            results[name] = model.score_table(items, norms=norms).filter(added)
    for name, result in results.items():
        table = with_columns(table, result.add_suffix(f"_{name}") if len(results) > 1 else result)
    deliver(table, made_by={"method": model.method, "space": scoring.space_name})


def _by_word(
    file: Path,
    headings: list[str],
    sheet: str | None,
    scoring: options.ModelOptions,
    method: str | None,
) -> tuple["pd.DataFrame", dict[str, str]]:
    """A file's rows with their words' figures, and what made those."""
    from helpers.fit.regression.consensus import Judge
    from helpers.io.tables import with_columns
    from rolebook.cli.study_files import read_columns
    from rolebook.texts.word_table import at_positions, word_table

    table, (sentences, *positions) = read_columns(file, headings, sheet)
    judge = Judge(scoring.language_model)
    # Surprisal needs the language model, whether or not the method takes one.
    is_shared = (method or "").strip().lower() == "consensus"
    (model,) = (scoring if is_shared else replace(scoring, language_model=None)).models([method])
    found = word_table(sentences, model, judge)
    if positions:
        found = at_positions(found, sentences, positions[0])
    table = with_columns(
        table.iloc[found.index].reset_index(drop=True), found.reset_index(drop=True)
    )
    return table, {
        "method": model.method,
        "space": scoring.space_name,
        "language_model": str(judge.name),
    }
