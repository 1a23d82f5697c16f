"""Read one shard of parsed text, and write down each spelling and link that occurs in it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from helpers.memory.links import Link, typedm_links, word
from helpers.memory.role_links import co_argument_links, sddm_links
from helpers.text.labeller.model import shipped_labeller
from helpers.text.sentences import TREE_COLUMNS, sentences

_TRIPLE = Link._fields[:3]


def extract(shard: Path, kinds: Collection[str], scratch: Path) -> None:
    """Write a file named like the shard into the folders of `scratch` that these kinds need."""

    def write(folder: str, columns: Sequence[str], rows: Iterable[tuple[str, ...]]) -> None:
        counts = Counter(rows)
        table = {
            c: pa.array([row[i] for row in counts], pa.string()) for i, c in enumerate(columns)
        }
        (scratch / folder).mkdir(exist_ok=True)
        table["count"] = pa.array(counts.values(), pa.int64())
        pq.write_table(pa.table(table), scratch / folder / shard.name)

    trees = list(sentences(pq.read_table(shard, columns=TREE_COLUMNS)))
    spellings = ((t.text.lower() + w[-2:], w) for tree in trees for t in tree if (w := word(t)))
    write("spellings", ("form", "lemma"), spellings)
    if "typedm" in kinds:
        write("dependencies", Link._fields, (link for tree in trees for link in typedm_links(tree)))
    if "sddm" in kinds or "sddmx" in kinds:
        propositions = [each for found in shipped_labeller().label(trees) for each in found]
        write("roles", _TRIPLE, sddm_links(propositions))
        write("co_arguments", _TRIPLE, co_argument_links(propositions))
