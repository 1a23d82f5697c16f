"""Induction over a whole collection, in parts that the cache keeps, so that a run resumes."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq

from helpers.implicit.confidence import WEIGHTS, WORTH_A_LOOK, had_second_look
from helpers.implicit.induction import COLUMNS, candidates, examined, instance_table
from helpers.implicit.recipe import Recipe
from helpers.io.paths import cache, staged
from helpers.text.corpus import Document
from helpers.text.discourse import check_length, discourse_of
from helpers.text.labeller.model import shipped_labeller
from helpers.text.lexicons import CORPORA, corpus
from helpers.text.parser import parser_name
from helpers.text.propositions import RoleLabeller
from helpers.text.sentences import TREE_COLUMNS
from rolebook.corpora.shards import batch_name, parse_corpus
from rolebook.workers import NEURAL_WORKER, PARSING_WORKER, run_all

_PAIRS_A_TASK = 100  # little to lose if a run is stopped, and few files to keep
_PART_FORMAT = 2  # raise it when a change to the code changes a part


def induce_by_recipe(
    documents: Sequence[Document],
    pairs: pd.DataFrame,
    recipe: Recipe,
    workers: int | None = None,
    labeller: RoleLabeller | None = None,
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The instances of all the `pairs`, with their `event`, and how many each step leaves.

    A sentence that is mostly the same in both texts of a pair is left out, and an instance that
    recurs in copies of one sentence is kept once.
    """
    rows, funnel = _examine(documents, pairs, recipe, workers, labeller or shipped_labeller())
    table = instance_table(rows, recipe)
    if recipe.second_look:
        funnel["worth a second look"] = sum(had_second_look(row["evidence"]) for row in rows)
    if recipe.min_confidence:
        funnel["sure enough"] = len(table)
    events = {name: p["event"] for _, p in pairs.iterrows() for name in (p["first"], p["second"])}
    table.insert(len(COLUMNS), "event", table["document"].map(events).astype(int))
    texts = {document.name: document.text for document in documents}
    places = zip(table["document"], table["sentence_start"], table["sentence_end"], strict=True)
    wording = table.assign(words=[texts[name][start:end] for name, start, end in places])
    is_repeat = wording.duplicated(["event", "words", "predicate", "role"])
    table = table[~is_repeat].reset_index(drop=True)
    return table, {**funnel, "instances": len(table)}


def _examine(
    documents: Sequence[Document],
    pairs: pd.DataFrame,
    recipe: Recipe,
    workers: int | None,
    labeller: RoleLabeller,
) -> tuple[list[dict[str, Any]], dict[str, int]]:
    """The `examined` rows of all the `pairs`, and the funnel so far."""
    for document in documents:
        check_length(document)
    for name in CORPORA:  # a missing lexicon should not cost a parse first
        corpus(name)
    named = {document.name: document for document in documents}
    shard_of = {
        name: shard
        for shard in parse_corpus(lambda: documents, workers)
        for name in pq.read_table(shard, columns=["document"])["document"].unique().to_pylist()
    }
    files, pending = [], []
    for batch in _batches(pairs):
        sources = [(named[name], shard_of[name]) for name in _names(batch)]
        files.append(_part_path(batch, [each for each, _ in sources], recipe, labeller))
        if _read_part(files[-1]) is None:
            pending.append((batch, sources, recipe, labeller, files[-1]))
    bytes_each = NEURAL_WORKER if recipe.second_look else PARSING_WORKER
    run_all(_write_part, pending, len(pending), "Inducing", workers, bytes_each=bytes_each)
    rows, funnel = [], Counter({"pairs of texts": len(pairs)})
    for file in files:
        found, counts = _read_part(file)
        rows += found
        funnel.update(counts)
    return rows, dict(funnel)


def _names(pairs: pd.DataFrame) -> list[str]:
    return sorted({*pairs["first"], *pairs["second"]})


def _batches(pairs: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Whole events, so that each article is labelled once."""
    first = pd.Series(range(len(pairs)), pairs.index).groupby(pairs["event"]).transform("min")
    return (batch for _, batch in pairs.groupby(first // _PAIRS_A_TASK))


def _part_path(
    pairs: pd.DataFrame, documents: list[Document], recipe: Recipe, labeller: RoleLabeller
) -> Path:
    """A part holds evidence, and not verdicts, so it serves for any least confidence."""
    made_of = [pairs[["first", "second"]].to_csv(index=False), batch_name(documents)]
    made_of += [*recipe.checks, labeller.digest]
    if recipe.second_look:
        gates = WEIGHTS["first"], WEIGHTS["reread"], WORTH_A_LOOK, recipe.hears_linker
        made_of += [recipe.second_look.digest, repr(gates)]
    name = hashlib.sha256(json.dumps(made_of).encode()).hexdigest()[:24]
    return cache() / "induced" / f"v{_PART_FORMAT}-{parser_name()}" / f"{name}.json"


def _read_part(file: Path) -> Any:
    """Its rows and its counts; None if it is missing or damaged, and must be made again."""
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None


def _write_part(
    pairs: pd.DataFrame,
    sources: list[tuple[Document, Path]],
    recipe: Recipe,
    labeller: RoleLabeller,
    out: Path,
) -> None:
    texts = {}
    for shard in dict.fromkeys(shard for _, shard in sources):
        tokens = pq.read_table(shard, columns=["document", "end", *TREE_COLUMNS])
        for document in (each for each, place in sources if place == shard):
            parse = tokens.filter(pc.field("document") == document.name)
            texts[document.name] = discourse_of(document, parse, labeller)
    funnel: defaultdict[str, set[Hashable]] = defaultdict(set)
    found = [
        gap
        for first, second in zip(pairs["first"], pairs["second"], strict=True)
        for gap in candidates(texts[first], texts[second], recipe.checks, funnel, near_copies=True)
    ]
    counts = {step: len(left) for step, left in funnel.items()}
    with staged(out) as draft:
        draft.write_text(json.dumps([examined(found, recipe), counts]), encoding="utf-8")
