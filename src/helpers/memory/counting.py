"""Count links with DuckDB, which spills to disk, so that a corpus need not fit in memory."""

from pathlib import Path

import duckdb
import pyarrow as pa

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
# TypeDM's count: not how often a triple occurred, but in how many surface forms.
_TRIPLES = """
CREATE TABLE counted AS
SELECT dependent, link, head, count(*)::INTEGER AS count
FROM (
    SELECT DISTINCT d.id AS dependent, link, h.id AS head, hash(realisation)
    FROM read_parquet($files) JOIN words d ON dependent = d.word JOIN words h ON head = h.word
) GROUP BY ALL;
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


def count_links(
    links: list[Path], spellings: list[Path], min_frequency: int, scratch: Path
) -> dict[str, pa.Table]:
    """A space's tables `words`, `links`, `forms` and `triples`, from files of occurrences."""
    settings = {"memory_limit": _MEMORY, "temp_directory": str(scratch / "spill")}
    with duckdb.connect(config={**settings, "preserve_insertion_order": False}) as db:
        db.execute("SET enable_progress_bar = false")
        db.execute(_SPELLINGS, {"files": [*map(str, spellings)]})
        db.execute(_VOCABULARY)
        db.execute(
            """CREATE TABLE words AS
            SELECT (row_number() OVER (ORDER BY word) - 1)::INTEGER AS id, word, frequency
            FROM vocabulary WHERE frequency >= ?""",
            [min_frequency],
        )
        db.execute(_TRIPLES, {"files": [*map(str, links)]})
        db.execute(_TOTALS)
        queries = {
            "words": "SELECT * EXCLUDE id FROM totals ORDER BY id",
            "links": "SELECT link, count FROM links ORDER BY id",
            "forms": """SELECT form, lemma FROM usual JOIN words ON lemma = word
                WHERE form NOT IN (SELECT word FROM words) ORDER BY form""",
            "triples": "SELECT * FROM triples ORDER BY link, head, dependent",
        }
        return {name: pa.table(db.sql(query)) for name, query in queries.items()}
