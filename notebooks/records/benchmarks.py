# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     notebook_metadata_filter: rolebook,-jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
#   rolebook:
#     needs: [saarland-ratings, sp-10k, dtfit, oanc-slate, allsides-news, ewt-text, parser, nltk_data, consensus, encoder]
# ---

# %% [markdown]
# # Benchmarks
#
# The timings of the page on speed. They need Linux or macOS, and an idle machine with two cores or more.
#
# ```bash
# rolebook run records/benchmarks -p record true
# rolebook run records/benchmarks -p only limits -p record true
# ```

# %% tags=["parameters"]
only = ""  # one part: everyday, limits, large or induction; empty for all
scale = 100  # the size of each task, as a percentage; only 100 is recorded
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables

# %%
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import islice, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from joblib import cpu_count
from nltk.cluster import GAAClusterer
from pyarrow import csv

from helpers import RolebookError
from helpers.fit import (
    PAPER_METHODS,
    TEST_SETS,
    Dendrogram,
    ThematicFit,
    choose_k,
    compare,
    design,
    evaluate,
    load_ratings,
)
from helpers.fit.ratings import dtfit_events
from helpers.implicit import Linker, NeuralLinker, SecondLook, induce, load_induced
from helpers.implicit.recipe import recipe_of
from helpers.lessons import one_of, show
from helpers.memory import ROLE_LINKS, ROLES, bare, open_space, space_manifest
from helpers.memory.links import typedm_links
from helpers.sources import fetch
from helpers.text import Labeller, analyse, parse
from helpers.text.corpus import read_corpus
from helpers.text.parser import parse_tokenised
from helpers.text.sentences import sentences
from rolebook.corpora.conll import blocks, read_sentence
from rolebook.corpora.shards import parse_corpus
from rolebook.datasets.news import read_news
from rolebook.records import report
from rolebook.texts.collection import induce_by_recipe
from rolebook.texts.comparable import comparable_pairs

if not 0 < scale <= 100:
    raise RolebookError(f"scale must be from 1 to 100, not {scale}.")
scratch = TemporaryDirectory()
folder, memory = Path(scratch.name), open_space("typedm")
rated = pd.concat(map(load_ratings, TEST_SETS[:4]), ignore_index=True)
REPEATS = 3 if scale == 100 else 1


def scaled(size):
    return max(int(size * scale / 100), 1)


def timed(work, *arguments, repeats=1):
    """The median seconds that some work takes."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work(*arguments)
        seconds.append(time.perf_counter() - start)
    return median(seconds)


# A child of this notebook would be charged with the notebook's memory.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
ROLEBOOK = ["-m", "rolebook"]


def cold(*arguments, repeats=REPEATS):
    """The seconds and the peak megabytes of a new Python process."""
    line, peaks = [sys.executable, "-c", LAUNCHER, *map(str, arguments)], []
    seconds = timed(
        lambda: peaks.append(subprocess.check_output(line)), repeats=repeats
    )
    unit = 1 if sys.platform == "darwin" else 1024
    return {"seconds": seconds, "peak_mb": max(map(int, peaks)) * unit / 1e6}


def uncached(*arguments):
    """A process with an empty cache and a thread for each worker. Its peak includes them."""
    threads = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
    with TemporaryDirectory(dir=folder) as cache:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *map(str, arguments)],
            env=os.environ | threads | {"ROLEBOOK_CACHE": cache},
            stdout=subprocess.DEVNULL,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)  # looking more often would take time from the workers
        assert process.returncode == 0, arguments
        seconds = time.perf_counter() - start
        cached = sum(file.stat().st_size for file in Path(cache).rglob("*"))
    return pd.Series({"seconds": seconds, "peak": peak / 1e9, "cached": cached})


def written(name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


# %% [markdown]
# ## Everyday work


# %%
def paper_experiment():
    space = open_space("typedm")
    for method, name in product(PAPER_METHODS, TEST_SETS[:4]):
        items = load_ratings(name)
        evaluate(ThematicFit(space, method).score_table(items[: scaled(len(items))]))


def scoring(method, items):
    return ThematicFit("typedm", method).score_table(items)


def everyday():
    fit = ["fit", "eat", "instrument", "fork", "--method", "kclusters"]
    libraries = "import pandas, scipy.cluster, pyarrow.parquet"
    rows = {
        "rolebook fit, from a cold start": cold(*ROLEBOOK, *fit),
        "rolebook suggest, from a cold start": cold(
            *ROLEBOOK, "suggest", "bake", "agent"
        ),
        "baseline: importing the libraries": cold("-c", libraries),
        "four methods on four sets": {
            "seconds": timed(paper_experiment, repeats=REPEATS)
        },
    }

    items = rated.sample(10_000, replace=True, random_state=0, ignore_index=True)
    items["noun"] = items["noun"].sample(frac=1, random_state=0, ignore_index=True)
    for work, method, count in [
        ("quick", "quick", 10_000),
        ("smoothed", "smoothed", 10_000),
        ("baseline: kClusters", "kclusters", 10_000),
        ("consensus, in context", "consensus", 250),
    ]:
        asked = dtfit_events() if method == "consensus" else items
        # The one-off SVD and the loading of models are not timed.
        scoring(method, asked[:1])
        seconds = timed(scoring, method, asked[: scaled(count)], repeats=REPEATS)
        rows[f"{work}, {count:,} items"] = {"seconds": seconds}

    articles = [each.text for each in islice(read_corpus("oanc-slate"), scaled(50))]
    trees = [sentence for text in articles for sentence in parse(text)]
    for work, step in {
        "labelling roles": partial(Labeller().label, trees),
        "baseline: parsing the same text": lambda: list(map(parse, articles)),
    }.items():
        seconds = timed(step, repeats=REPEATS)
        rows[work] = {
            "seconds": seconds,
            "tokens_a_second": sum(map(len, trees)) / seconds,
        }

    news = "\n\n".join(each.text for each in islice(read_corpus("allsides-news"), 40))
    for work, model, count in [
        ("link, neural", "neural", scaled(1_000)),
        ("link, neural, ten times the text", "neural", scaled(10_000)),
        ("baseline: link, linear, the long text", "linear", scaled(10_000)),
        ("baseline: link, neural, two sentences", "neural", 40),
    ]:
        text = written("news.txt", "".join(re.findall(r"\S+\s*", news)[:count]))
        rows[work] = cold(*ROLEBOOK, "link", text, "--model", model)
        rows[work]["words_a_second"] = count / rows[work]["seconds"]
    return {"timings": as_table(rows)}


def as_table(rows):
    table = pd.DataFrame({"work": work} | figures for work, figures in rows.items())
    return table.assign(cores=cpu_count())


# %% [markdown]
# ## At the limits


# %%
def limits():
    common = load_ratings("sp-10k")
    verbs = common["verb"].unique()[: scaled(500)]
    slots = pd.DataFrame(product(verbs, ROLES), columns=["verb", "role"])
    items = pd.concat([slots] * 5, ignore_index=True)
    items["noun"] = (
        common["noun"].sample(len(items), replace=True, random_state=0).values
    )
    table = written("items.csv", items.to_csv(index=False))
    score = ["score", table, "--method", "quick"]
    commands = {
        f"design, {len(verbs)} verbs": [
            "design",
            written("verbs.txt", "\n".join(verbs)),
        ],
        f"score, {len(items):,} rows of {len(slots):,} verbs and roles": score,
        "the same with --norms": [*score, "--norms"],
    }
    scoring("quick", items[:1])  # fills the cache
    rows = {
        work: cold(*ROLEBOOK, *arguments, "--format", "csv", repeats=1)
        for work, arguments in commands.items()
    }
    return {"timings": as_table(rows)}


# %% [markdown]
# ## Large tasks
#
# Each row is the work, its seconds, its baseline, that one's seconds, the greatest ratio that meets the target, and the peak in GB.


# %%
def clustering():
    """The paper's recipe hands dense vectors to NLTK. It is given k for nothing."""
    items, roles = rated[: scaled(len(rated))], []
    for (verb, role), nouns in items.groupby(["verb", "role"])["noun"]:
        if memory.lookup(verb, "v") and len(fillers := memory.fillers(verb, role)) > 1:
            k = choose_k(Dendrogram(memory.vectors(fillers.index)))
            roles.append((list(fillers.index), list(filter(memory.lookup, nouns)), k))

    def with_nltk(trim):
        for fillers, nouns, k in roles:
            sparse = memory.vectors(fillers + nouns)
            dense = (sparse[:, np.unique(sparse.indices)] if trim else sparse).toarray()
            clusterer = GAAClusterer(k)
            clusterer.cluster(list(dense[: len(fillers)]))
            for noun in dense[len(fillers) :]:
                clusterer.classify(noun)

    work = "kClusters on the four sets"
    ours = timed(
        lambda: ThematicFit(memory, "kclusters").score_table(items), repeats=REPEATS
    )
    yield work, ours, "NLTK on dense vectors", timed(with_nltk, False), 1 / 50
    yield work, ours, "NLTK on the used dimensions", timed(with_nltk, True)


PARSE = """
import sys
from helpers.text.parser import paragraphs, pipeline
for _ in pipeline().pipe(paragraphs(open(sys.argv[1], encoding="utf-8").read()), batch_size=64):
    pass
"""


def building(facts):
    def build(text, workers):
        flags = ["--out", folder / text.stem, "--workers", workers]
        return uncached(*ROLEBOOK, "space", text, *flags)

    def projected(kind):
        """Distinct triples grow as a power of the words, which two sizes fix."""
        both = [space_manifest(space) for space in (folder / "large" / kind, kind)]
        words = [sum(part["words"] for part in each["corpus"]) for each in both]
        triples = [each["triples_counted"] for each in both]
        line = np.polyfit(np.log(words), np.log(triples), 1)
        return np.exp(np.polyval(line, np.log(2e9))) / 1e6

    magazine = "\n\n".join(document.text for document in read_corpus("oanc-slate"))
    usual = written("usual.txt", magazine[: scaled(2e6)])
    large = written("large.txt", magazine[: scaled(20e6)])
    small, one, two = build(usual, 1), build(large, 1), build(large, 2)
    parsing = uncached("-c", PARSE, large)
    yield (
        "raw text to three spaces",
        one.seconds,
        "spaCy's parse alone",
        parsing.seconds,
        1.5,
    )
    yield "two workers", two.seconds, "one", one.seconds, 1 / 1.7, two.peak
    yield (
        "ten times the text",
        one.seconds,
        "the usual size",
        small.seconds,
        11,
        one.peak,
    )

    words = len(large.read_text("utf-8").split())
    facts["words a second"] = words / one.seconds
    facts["bytes of cache a word"] = one.cached / words
    facts["million triples in two billion words"] = max(
        map(projected, ["typedm", "sddmx"])
    )


def long_texts():
    news = {document.name: document.text for document in read_corpus("allsides-news")}
    paired = load_induced(model="linear").drop_duplicates("event").head(200)
    first, second = (
        "\n\n".join(news[name] for name in paired[column])
        for column in ("document", "counterpart_document")
    )
    linear, labeller = Linker(), Labeller()

    def inducing(size):
        a, b = (analyse(text[:size], labeller=labeller) for text in (first, second))
        induce(a, b)

    def linking(size, text=first, linker=linear):
        linker.link(analyse(text[:size], labeller=labeller))

    for name, work in {"induce": inducing, "link": linking}.items():
        work(size := scaled(20_000))  # loads the models
        short, long = (timed(work, each, repeats=REPEATS) for each in (size, 10 * size))
        yield f"{name}, ten times as long", long, "the usual length", short, 15

    # A list is parsed as one deep sentence, in which any noun could fill a gap of any other.
    nouns = pd.Series(memory.frequencies).filter(regex="-n$").nlargest(2_000).index
    listed = "We bought " + ", ".join(f"the {bare(noun)}" for noun in nouns)
    for name, linker in {"linear": linear, "neural": NeuralLinker()}.items():
        of_list, of_prose = (
            timed(linking, scaled(10_000), t, linker) for t in (listed, first)
        )
        yield f"link, {name}, a list", of_list, "prose of its length", of_prose


def workbench():
    quick, common = ThematicFit(memory, "quick"), load_ratings("sp-10k")
    patients = common.query("role == 'patient'")
    ratings = pd.concat([common, rated], ignore_index=True)
    noise = pd.DataFrame(
        np.random.default_rng(0).random((len(ratings), 3)), columns=[*"abc"]
    )
    events = "They will " + patients["verb"] + " the " + patients["noun"] + "."
    verbs = patients[["verb", "role"]].drop_duplicates()
    for name, usual, work in [
        ("score --norms", 200, lambda n: quick.score_table(patients[:n], norms=True)),
        ("design", 20, lambda n: design(verbs[:n])),
        ("compare", 500, lambda n: compare(ratings[:n], noise[:n])),
        ("score --sentence-column", 200, lambda n: quick.score_sentences(events[:n])),
    ]:
        work(count := scaled(usual))  # loads the models
        few, many = timed(work, count), timed(work, 10 * count)
        yield f"{name}, ten times as many", many, "the usual number", few, 15


def write_triples(file, lines):
    """A file of TypeDM's shape (Baroni and Lenci 2010): few links and words are common."""
    words = pa.array(pd.Series(memory.frequencies).nlargest(30_693).index.tolist())
    links = [
        link for of_role in ROLE_LINKS.values() for link in of_role if link.islower()
    ]
    links += [f"pattern{number}" for number in range(12_668 - len(links))]
    plain, inverse = pa.array(links), pa.array([f"{link}-1" for link in links])
    random, size = np.random.default_rng(0), lines // 2 // len(words) + 1
    options = csv.WriteOptions(
        include_header=False, delimiter="\t", quoting_style="none"
    )
    with file.open("wb") as stream:
        for word in range(len(words)):
            link, other = (
                (len(names) ** random.random(3 * size)).astype(int) - 1
                for names in (links, words)
            )
            link, other = np.divmod(
                pd.unique(link * len(words) + other)[:size], len(words)
            )
            first, second = words.take([word] * len(link)), words.take(other)
            weight = random.gamma(1, 9, len(link)).round(4)
            for a, names, b in [(first, plain, second), (second, inverse, first)]:
                triples = pa.table([a, names.take(link), b, weight], [*"1234"])
                csv.write_csv(triples, stream, options)


def importing():
    def imported(lines):
        write_triples(file := folder / "typedm.txt", scaled(lines))
        return uncached(*ROLEBOOK, "import", file, "--out", folder / "imported")

    def first_score(space):
        fit = [
            "fit",
            "eat",
            "patient",
            "cake",
            "--space",
            space,
            "--method",
            "kclusters",
        ]
        return pd.DataFrame(uncached(*ROLEBOOK, *fit) for _ in range(REPEATS)).median()

    tenth, whole = imported(13e6), imported(130e6)
    yield (
        "importing 130 million lines",
        whole.seconds,
        "a tenth",
        tenth.seconds,
        None,
        whole.peak,
    )
    theirs, ours = first_score(folder / "imported"), first_score("typedm")
    yield (
        "a first score from that space",
        theirs.seconds,
        "from ours",
        ours.seconds,
        1,
        theirs.peak,
    )


def share_of_links():
    """Of the links that a treebank's trees give, those that our parse of its words gives."""
    files = sorted(fetch("ewt-text").rglob("*.conllu"))
    given = [read_sentence(b) for f in files for _, b in blocks(f.read_text("utf-8"))]
    given = given[: scaled(len(given))]
    parsed = sentences(parse_tokenised([[token.text for token in s] for s in given]))
    by_people, by_parser = (
        {(i, *link[:3]) for i, tree in enumerate(trees) for link in typedm_links(tree)}
        for trees in (given, parsed)
    )
    return len(by_people & by_parser) / len(by_people)


MOST_GB = 4


def judged(work, seconds, beside, baseline, most=None, peak=np.nan):
    row = {"work": work, "seconds": seconds, "beside": beside, "its seconds": baseline}
    row |= {"ratio": seconds / baseline, "peak, GB": peak}
    if most:
        row["target"] = (
            f"at most {most:g}" if most >= 1 else f"{1 / most:g} times faster"
        )
        row["met"] = "no" if row["ratio"] > most or peak > MOST_GB else "yes"
    return row


def large():
    facts = {}
    rows = [*clustering(), *building(facts), *long_texts(), *workbench(), *importing()]
    facts["share of links found by the parser"] = share_of_links()
    return {
        "benchmarks": pd.DataFrame(judged(*row) for row in rows),
        "facts": pd.DataFrame(facts.items(), columns=["fact", "value"]),
    }


# %% [markdown]
# ## Inducing from the whole collection


# %%
def induction():
    articles, recipes, rows = read_news(), {"linear": recipe_of()}, []
    recipes["neural"] = recipes["neural, repeated"] = recipe_of(
        second_look=SecondLook()
    )
    articles = articles[: scaled(len(articles))]
    documents = [article.document for article in articles]

    def step(name, work, *arguments):
        start = time.perf_counter()
        result = work(*arguments)
        rows.append({"step": name, "minutes": (time.perf_counter() - start) / 60})
        return result

    with patch.dict(os.environ, ROLEBOOK_CACHE=str(folder / "empty")):
        pairs = step("finding pairs", comparable_pairs, articles)
        step("parsing", parse_corpus, lambda: documents)
        for name, recipe in recipes.items():
            table, _ = step(name, induce_by_recipe, documents, pairs, recipe)
            rows[-1]["instances"] = len(table)
    return {"timings": pd.DataFrame(rows).assign(cores=cpu_count())}


# %%
PARTS = {
    "everyday": (everyday, "everyday"),
    "limits": (limits, "limits"),
    "large": (large, "benchmarks"),
    "induction": (induction, "induction_time"),
}
for part in [one_of("part", only, list(PARTS))] if only else PARTS:
    measure, name = PARTS[part]
    tables = measure()
    for table in tables.values():
        show(table)
    options = {"notebook": "records/benchmarks", "in_full": {"only": part}}
    options |= {"tolerance": None, "record": record, "out": out and f"{out}/{name}"}
    print(report(name, tables, {"scale": scale}, unchecked=["met"], **options))
scratch.cleanup()
