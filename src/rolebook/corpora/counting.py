"""Count links with DuckDB, which spills to disk, so that a corpus need not fit in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

NAMED_VERBS = 400  # SDDMX names a link after its verb only for the most frequent verbs
_MEMORY = "2GB"

_SPELLINGS = """
CREATE TABLE spellings AS
SELECT form, lemma, sum(count)::BIGINT AS count FROM read_parquet($files) GROUP BY ALL;
"""
# The tagger sometimes takes "came" for a lemma, and that must not hide "come" from a user who
# types it. A lemma that is usually a form of another word is a word only if enough other
# spellings lead to it, as "sawed" and "sawing" lead to "saw".
_VOCABULARY = """
CREATE TABLE usual AS
SELECT form, first(lemma ORDER BY count DESC, lemma) AS lemma, max(count) AS count
FROM spellings GROUP BY form;

CREATE TABLE mistaken AS
SELECT form FROM usual u
WHERE form <> lemma
  AND (SELECT coalesce(sum(count), 0) FROM usual WHERE lemma = u.form) < least(20, u.count / 3);

CREATE TABLE vocabulary AS
SELECT lemma AS word, sum(count)::BIGINT AS frequency FROM spellings
WHERE lemma NOT IN (SELECT form FROM mistaken) GROUP BY lemma;
"""
_ROLES = "SELECT dependent, link, head, count FROM roles"
_COUNTED = {
    # Not how often a triple occurred, but in how many surface forms.
    "typedm": """SELECT dependent, link, head, 1 AS count
        FROM (SELECT DISTINCT dependent, link, head, hash(realisation) FROM dependencies)""",
    "sddm": _ROLES,
    "sddmx": _ROLES
    + """ UNION ALL
        SELECT dependent, coalesce(word, 'vb'), head, count FROM co_arguments LEFT JOIN (
            SELECT word FROM words WHERE suffix(word, '-v')
            ORDER BY frequency DESC, word LIMIT getvariable('named_verbs')
        ) ON link = word""",
}
# Words become numbers before anything is grouped, since numbers take far less memory.
_NUMBERED = """
CREATE VIEW {0} AS SELECT occurrences.* REPLACE (d.id AS dependent, h.id AS head)
FROM spelt_{0} occurrences JOIN words d ON dependent = d.word JOIN words h ON head = h.word
"""
_TOTALS = """
CREATE TABLE links AS
SELECT (row_number() OVER (ORDER BY link) - 1)::INTEGER AS id, link, sum(count)::BIGINT AS count
FROM counted GROUP BY link;

CREATE TABLE totals AS
SELECT id, word, frequency, coalesce(d.n, 0) AS as_dependent, coalesce(h.n, 0) AS as_head
FROM words
LEFT JOIN (SELECT dependent AS id, sum(count)::BIGINT AS n FROM counted GROUP BY ALL) d USING (id)
LEFT JOIN (SELECT head AS id, sum(count)::BIGINT AS n FROM counted GROUP BY ALL) h USING (id);

CREATE TABLE triples AS
SELECT links.id AS link, head, dependent, counted.count FROM counted JOIN links USING (link);
"""


@contextmanager
def database(scratch: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A database that spills into the folder `scratch` when its memory is full."""
    settings = {"memory_limit": _MEMORY, "temp_directory": str(scratch / "spill")}
    with duckdb.connect(config={**settings, "preserve_insertion_order": False}) as db:
        # In a notebook without widgets the bar is off already, and to set it is an error.
        if db.execute("SELECT current_setting('enable_progress_bar')").fetchall() == [(True,)]:
            db.execute("SET enable_progress_bar = false")
        try:
            yield db
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise OSError(str(error).splitlines()[0]) from error


def count_links(
    kind: str, min_frequency: int, folders: list[Path], scratch: Path
) -> dict[str, pa.Table]:
    """A space's tables `words`, `links`, `forms` and `triples`, from a `LinkCache`'s folders."""

    def files(table: str) -> list[str]:
        return [str(file) for folder in folders if (file := folder / f"{table}.parquet").exists()]

    with database(scratch) as db:
        db.execute("SET VARIABLE named_verbs = ?", [NAMED_VERBS])
        db.execute(_SPELLINGS, {"files": files("spellings")})
        db.execute(_VOCABULARY)
        db.execute(
            """CREATE TABLE words AS
            SELECT (row_number() OVER (ORDER BY word) - 1)::INTEGER AS id, word, frequency
            FROM vocabulary WHERE frequency >= ?""",
            [min_frequency],
        )
        for folder in filter(files, ("dependencies", "roles", "co_arguments")):
            db.read_parquet(files(folder)).to_view(f"spelt_{folder}")
            db.execute(_NUMBERED.format(folder))
        db.execute(
            f"""CREATE TABLE counted AS SELECT dependent, link, head, sum(count)::INTEGER AS count
            FROM ({_COUNTED[kind]}) GROUP BY ALL"""
        )
        db.execute(_TOTALS)
        queries = {
            "words": "SELECT * EXCLUDE id FROM totals ORDER BY id",
            "links": "SELECT link, count FROM links ORDER BY id",
            "forms": """SELECT form, lemma FROM usual JOIN words ON lemma = word
                WHERE form NOT IN (SELECT word FROM words) ORDER BY form""",
            "triples": "SELECT * FROM triples ORDER BY link, head, dependent",
        }
        return {name: pa.table(db.sql(query)) for name, query in queries.items()}
