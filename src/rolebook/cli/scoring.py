"""Commands that score thematic fit."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from helpers.errors import RolebookError
from rolebook.cli.fit_options import (
    Column,
    Columns,
    Fillers,
    Given,
    LanguageModel,
    Method,
    Out,
    Role,
    RoleName,
    Sheet,
    SpaceName,
    delivery,
    headings,
)
from rolebook.cli.options import Format

app = Typer()

Norms = Annotated[bool, Option("--norms", help="Add percentile, frequency and length.")]


@app.command()
def fit(
    verb: str,
    role: Annotated[str, Argument(help=RoleName)],
    nouns: list[str],
    space: SpaceName = None,
    method: Method = None,
    n: Fillers = None,
    given: Given = None,
    explain: Annotated[
        bool, Option("--explain", help="Add the cluster that won, or what each feature adds.")
    ] = False,
    norms: Norms = False,
    language_model: LanguageModel = None,
    style: Format = "table",
) -> None:
    """Score how well each noun fits a verb's role."""
    import pandas as pd

    from helpers.fit import ThematicFit
    from helpers.fit.context import GIVEN, parse_given
    from helpers.fit.items import reasons
    from helpers.fit.methods import TABLE, default_method, method_name
    from helpers.fit.pooled.vocabulary import shipped_vocabulary
    from helpers.io.printing import format_name, print_table
    from helpers.memory import open_space
    from helpers.memory.roles import ROLES, any_role

    role, style, others = any_role(role), format_name(style), parse_given(given or [])
    method, memory = method or default_method(space), open_space(space or "typedm")
    if TABLE[method_name(method)].reads_phrases:
        shipped_vocabulary().known(verb, "v")
    elif role in ROLES and " " not in verb.strip():  # else the note says what to do
        memory.fillers(verb, role)  # refuses a verb that it does not know
    model = ThematicFit(memory, method, n, language_model=language_model)
    context = {GIVEN[other]: noun for other, noun in others.items()}
    items = pd.DataFrame({"verb": verb, "role": role, "noun": nouns} | context)
    table = model.score_table(items, norms=norms)
    if explain:
        table = table.join(reasons([model.explain(verb, role, noun, others) for noun in nouns]))
    print_table(table, style)


@app.command()
def score(
    file: Annotated[Path, Argument(help="A table with the columns verb, role and noun.")],
    role: Role = None,
    space: SpaceName = None,
    method: Method = None,
    n: Fillers = None,
    norms: Norms = False,
    language_model: LanguageModel = None,
    style: Format = "table",
    verb_column: Column = None,
    noun_column: Columns = None,
    role_column: Column = None,
    rating_column: Column = None,
    sentence_column: Annotated[
        list[str] | None, Option(help="Score the whole sentences in this column. Repeatable.")
    ] = None,
    sheet: Sheet = None,
    out: Out = None,
) -> None:
    """Add a score and a note to each row of your table."""
    from helpers.fit import ThematicFit
    from helpers.fit.stimuli import NORMED, read_sentences, read_stimuli
    from helpers.io.tables import with_columns

    deliver = delivery(style, out, file, space or "")
    names = list(dict.fromkeys(sentence_column or noun_column or [""]))
    if sentence_column:
        if any([role, norms, verb_column, noun_column, role_column]):
            raise RolebookError(
                "The verb and the roles are read from the sentence, so --sentence-column goes with "
                "none of --role, --norms and the other columns."
            )
        table, texts = read_sentences(file, names, sheet)
        model = ThematicFit(space, method, n, language_model=language_model)
        results = [model.score_sentences(own).set_axis(table.index) for own in texts]
    else:
        columns = headings(verb=verb_column, role=role_column, rating=rating_column)
        read = [read_stimuli(file, role, columns | headings(noun=name), sheet) for name in names]
        table, added = read[0][0], [*(NORMED if norms else ["score"]), "note"]
        model = ThematicFit(space, method, n, language_model=language_model)
        results = [model.score_table(items, norms=norms)[added] for _, items in read]
    for name, result in zip(names, results, strict=True):
        table = with_columns(table, result.add_suffix(f"_{name}") if len(names) > 1 else result)
    deliver(table)
