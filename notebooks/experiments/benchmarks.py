# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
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
#     needs: [saarland-ratings, sp-10k, oanc-slate, allsides-news, ewt-text, parser, nltk_data, blend, consensus,
#       encoder]
#     result: benchmarks
# ---

# %% [markdown]
# # Benchmarks
#
# Each piece of work stands beside a baseline that was measured in the same run. The first command times everyday
# work, in about seven minutes. The second adds the large tasks at full size, in twenty to forty minutes and 20 GB of disk. Both
# need Linux or macOS, and an idle machine with two cores or more.
#
# ```bash
# rolebook run performance -p record true
# rolebook run benchmarks -p scale 100 -p record true
# ```

# %% tags=["parameters"]
repeats = (
    1  # each timing of everyday work is the median of this many runs; 3 for its record
)
scale = 4  # the size of every large task, as a percentage of the full run's
out = ""  # a folder that gets this run's tables as CSV files
record = False  # replace the recorded tables; each takes its full run

# %% tags=["hide-input"]
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from dask.system import cpu_count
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
from helpers.implicit import Linker, NeuralLinker, induce, load_induced
from helpers.lessons import say, show
from helpers.memory import ROLE_LINKS, open_space, space_manifest
from helpers.memory.links import typedm_links
from helpers.memory.space import checked_count
from helpers.results import recorded, report
from helpers.sources import fetch
from helpers.text import Labeller, analyse, parse
from helpers.text.corpus import read_corpus
from helpers.text.parser import parse_tokenised
from helpers.text.sentences import sentences
from rolebook.corpora.conll import blocks, read_sentence

if not 4 <= scale <= 100:
    raise RolebookError(f"scale must be from 4 to 100, not {scale}.")
repeats = checked_count(repeats, "repeats")
share, scratch = scale / 100, TemporaryDirectory()
folder, rows = Path(scratch.name), []

# %% [markdown]
# ## The recorded run
#
# Both tables are from Linux virtual machines with two AMD EPYC cores. The first is everyday work. In the second, *ratio* is the first time over the second, and
# *peak* is the greatest memory of all the work's processes together.

# %% tags=["remove-input", "recorded:performance/timings", "recorded:benchmarks", "recorded:facts"]
if not record:
    show(recorded("performance", "timings"))
    show(recorded("benchmarks", "benchmarks").fillna({"target": "–", "met": "–"}))
    facts = recorded("benchmarks", "facts").set_index("fact")["value"]
    hours = 2e9 / facts["words a second"] / 3600
    say(
        f"One core turns {facts['words a second']:,.0f} words a second into three spaces. At that rate **two billion "
        f"words take {hours:,.0f} core hours**, or {hours / 64:.1f} hours on 64 cores, and "
        f"{2 * facts['bytes of cache a word']:,.0f} GB of cache. The last step, counting, runs on one machine. If distinct "
        f"triples keep growing as they do from this text to the shipped corpus, SDDMX or TypeDM will have up to "
        f"{facts['million triples in two billion words']:,.0f} million. These are projections, and we have not run that size.\n\n"
        f"Of the links that a treebank's trees give, our parse of the same words gives "
        f"{facts['share of links found by the parser']:.0%}."
    )

# %% [markdown]
# ## Everyday work
#
# What follows is the code, and a trial of it on the machine that built this page.


# %%
def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_time(work):
    return median(timed(work) for _ in range(repeats))


# %% [markdown]
# ### One answer from a cold start
#
# A new process opens the shipped TypeDM, weighs its counts, and scores one noun. The baseline is a
# process that only imports the libraries. Each is started by a small launcher that reports its peak
# memory, since a child of this notebook would be charged with the notebook's own.

# %%
LAUNCHER = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def cold(*arguments):
    peaks = []
    command = [sys.executable, "-c", LAUNCHER, *arguments]
    seconds = median_time(lambda: peaks.append(int(subprocess.check_output(command))))
    return seconds, max(peaks) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


measured = {
    "rolebook fit, from a cold start": cold(
        "-m", "rolebook", "fit", "eat", "instrument", "fork"
    ),
    "rolebook suggest, from a cold start": cold(
        "-m", "rolebook", "suggest", "bake", "agent"
    ),
    "baseline: importing the libraries": cold(
        "-c", "import pandas, scipy.cluster, pyarrow.parquet"
    ),
}

# %% [markdown]
# ### The 2015 paper's experiment
#
# This opens the space, scores the 2015 paper's four sets by all four methods, and computes each ρ with
# its interval.

# %%
rated = [load_ratings(name) for name in TEST_SETS[:4]]


def experiment():
    memory = open_space()
    return [
        evaluate(ThematicFit(memory, m).score_table(items))
        for m in PAPER_METHODS
        for items in rated
    ]


measured["four methods on four sets"] = median_time(experiment), np.nan

# %% [markdown]
# ### The new methods
#
# Each scores a table from the start: opening the space and making the prototypes are timed too, but not the
# one-off SVD or the loading of pretrained models. The items pair the rated verbs and roles with random rated nouns.

# %%
pool = pd.concat(rated, ignore_index=True)
items = pool.sample(10_000, replace=True, random_state=0, ignore_index=True)
items["noun"] = items["noun"].sample(frac=1, random_state=0, ignore_index=True)

for method in ("smoothed", "blend", "consensus"):
    ThematicFit("typedm", method).score("eat", "patient", "soup")


def scoring(method, count):
    return median_time(lambda: ThematicFit("typedm", method).score_table(items[:count]))


measured["quick, 10,000 items"] = scoring("quick", 10_000), np.nan
measured["smoothed, 10,000 items"] = scoring("smoothed", 10_000), np.nan
measured["baseline: kClusters, 10,000 items"] = scoring("kclusters", 10_000), np.nan
measured["blend, 250 items"] = scoring("blend", 250), np.nan
measured["consensus, 250 items"] = scoring("consensus", 250), np.nan

# %% [markdown]
# ### Labelling roles
#
# The labeller gets parsed sentences, and finds every predicate, roleset and argument. The baseline is
# the parser that feeds it. Both work on one core, on the first articles of the corpus's magazine.

# %%
articles = [document.text for document in islice(read_corpus("oanc-slate"), 50)]
trees = [sentence for text in articles for sentence in parse(text)]
tokens, labeller = sum(map(len, trees)), Labeller()

of_tokens = {
    "labelling roles": median_time(lambda: labeller.label(trees)),
    "baseline: parsing the same text": median_time(
        lambda: [parse(text) for text in articles]
    ),
}
measured |= {work: (seconds, np.nan) for work, seconds in of_tokens.items()}

# %% [markdown]
# ### Linking
#
# `rolebook link` reads news articles, joined into one text, from a cold start. It may use every core. The baselines are the
# linear linker, and the neural one on two sentences, which is nearly all start-up. A trial has a tenth of the words.

# %%
news = [each.text for each in islice(read_corpus("allsides-news"), 40)]
of_words = {}
for work, model, count in [
    ("link, neural", "neural", 1_000),
    ("link, neural, ten times the text", "neural", 10_000),
    ("baseline: link, linear, the long text", "linear", 10_000),
    ("baseline: link, neural, two sentences", "neural", 40),
]:
    of_words[work] = count if repeats > 1 else max(count // 10, 40)
    words = re.findall(r"\S+\s*", "\n\n".join(news))[: of_words[work]]
    (folder / "news.txt").write_text("".join(words), encoding="utf-8")
    measured[work] = cold(
        "-m", "rolebook", "link", folder / "news.txt", "--model", model
    )

# %% tags=["hide-input"]
timings = pd.DataFrame(
    [(work, *row) for work, row in measured.items()],
    columns=["work", "seconds", "peak_mb"],
)
timings["tokens_a_second"] = tokens / timings["work"].map(of_tokens)
timings["words_a_second"] = timings["work"].map(of_words) / timings["seconds"]
timings["cores"] = cpu_count()
show(timings)
options = {"tolerance": None, "record": record, "out": out}
print(report("performance", {"timings": timings}, {"repeats": repeats}, **options))

# %% [markdown]
# ## Large tasks
#
# These run at the parameter `scale`. Start-up takes up most of a small run, so its ratios mean little. A command runs in a
# new process with an empty cache, on one thread for each worker.


# %%
def command(*arguments):
    threads = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
    with TemporaryDirectory(dir=folder) as cache:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *map(str, arguments)],
            env=os.environ | threads | {"ROLEBOOK_CACHE": cache},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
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


def add(work, seconds, beside, baseline, most=np.nan, peak=np.nan):
    rows.append((work, seconds, beside, baseline, seconds / baseline, most, peak))


# %% [markdown]
# ### kClusters
#
# We score the paper's four sets. The baseline is the paper's recipe: it expands each filler and each candidate into a
# dense vector with all the space's dimensions, and hands the fillers to NLTK. It is given the number of clusters for
# nothing. A second baseline improves on the recipe, by keeping only the dimensions that a role's words use.

# %%
memory = open_space()
items = pd.concat([load_ratings(name) for name in TEST_SETS[:4]])
items = items[items["verb"].isin(items["verb"].unique()[:: round(1 / share**1.5)])]
roles = []
for (verb, role), nouns in items.groupby(["verb", "role"])["noun"]:
    if memory.lookup(verb, "v") and len(fillers := memory.fillers(verb, role)) > 1:
        k = choose_k(Dendrogram(memory.vectors(fillers.index)))
        roles.append((list(fillers.index), list(filter(memory.lookup, nouns)), k))


def with_nltk(fillers, nouns, k, trim):
    sparse = memory.vectors(fillers + nouns)
    dense = (sparse[:, np.unique(sparse.indices)] if trim else sparse).toarray()
    clusterer = GAAClusterer(k)
    clusterer.cluster(list(dense[: len(fillers)]))
    return [clusterer.classify(noun) for noun in dense[len(fillers) :]]


ours = median(timed(lambda: ThematicFit(memory).score_table(items)) for _ in range(3))
recipe = timed(lambda: [with_nltk(*role, trim=False) for role in roles])
trimmed = timed(lambda: [with_nltk(*role, trim=True) for role in roles])
add("kClusters on the four sets", ours, "NLTK on dense vectors", recipe, 1 / 50)
add("kClusters on the four sets", ours, "NLTK on the used dimensions", trimmed)

# %% [markdown]
# ### Building spaces
#
# The usual size is two million characters of magazine articles, and the large one is twenty million. The baseline runs
# the same spaCy pipeline over the large text, and keeps nothing.

# %%
magazine = "\n\n".join(document.text for document in read_corpus("oanc-slate"))
usual, large = folder / "usual.txt", folder / "large.txt"
usual.write_text(magazine[: int(2e6 * share**1.5)], encoding="utf-8")
large.write_text(magazine[: int(20e6 * share**1.5)], encoding="utf-8")
PARSE = """
import sys
from helpers.text.parser import paragraphs, pipeline
for _ in pipeline().pipe(paragraphs(open(sys.argv[1], encoding="utf-8").read()), batch_size=64):
    pass
"""


def build(text, workers):
    flags = ["--out", folder / text.stem, "--workers", workers]
    return command("-m", "rolebook", "space", text, *flags)


small, one, two = build(usual, 1), build(large, 1), build(large, 2)
parsing = command("-c", PARSE, large)
add(
    "raw text to three spaces", one.seconds, "spaCy's parse alone", parsing.seconds, 1.5
)
add("two workers", two.seconds, "one", one.seconds, 1 / 1.7, two.peak)
add("ten times the text", one.seconds, "the usual size", small.seconds, 11, one.peak)

# %% [markdown]
# ### Long texts
#
# We join news articles into texts of 20,000 and of 200,000 characters, which is the limit. For `induce`, the second text
# joins other reports of the same events. Parsing is timed too, but not the loading of models.

# %%
news = {document.name: document.text for document in read_corpus("allsides-news")}
paired = load_induced().drop_duplicates("event").head(200)
joined = [
    "\n\n".join(news[name] for name in paired[column])
    for column in ("document", "counterpart_document")
]
linker = Linker()
WORK = {
    "induce": lambda size: induce(*map(analyse, (t[:size] for t in joined), "AB")),
    "link": lambda size: linker.link(analyse(joined[0][:size])),
}
for name, work in WORK.items():
    work(length := int(20_000 * share))
    short, long = (
        median(timed(lambda size=size, work=work: work(size)) for _ in range(3))
        for size in (length, 10 * length)
    )
    add(f"{name}, ten times as long", long, "the usual length", short, 15)

# %% [markdown]
# A list is parsed as one deep sentence, in which any noun could fill a gap of any other. We time one beside prose of its length.
# The linear linker also builds prototypes for each predicate that it has not met, and this list has about 200.

# %%
nouns = pd.Series(memory.frequencies).filter(regex="-n$").nlargest(2_000).index
listed = "We bought " + ", ".join(f"the {noun[:-2]}" for noun in nouns)
size = int(10_000 * share)
for name, model in {"linear": linker, "neural": NeuralLinker()}.items():
    of_list, of_prose = (
        timed(lambda text=text, model=model: model.link(analyse(text)))
        for text in (listed[:size], joined[0][:size])
    )
    add(f"link, {name}, a list", of_list, "prose of its length", of_prose)

# %% [markdown]
# ### The workbench
#
# The usual sizes are 200 items to score with norms, 20 verbs to design for, 500 ratings to compare three methods on, and 200 sentences.

# %%
quick, common = ThematicFit(memory, "quick"), load_ratings("sp-10k")
patients = common.query("role == 'patient'")
rated = pd.concat([common, pool], ignore_index=True)
noise = pd.DataFrame(np.random.default_rng(0).random((len(rated), 3)), columns=[*"abc"])
events = "They will " + patients["verb"] + " the " + patients["noun"] + "."
verbs = patients[["verb", "role"]].drop_duplicates()
WORKBENCH = {
    "score --norms": (200, lambda n: quick.score_table(patients[:n], norms=True)),
    "design": (20, lambda n: design(verbs[:n])),
    "compare": (500, lambda n: compare(rated[:n], noise[:n])),
    "score --sentence-column": (200, lambda n: quick.score_sentences(events[:n])),
}
for name, (count, work) in WORKBENCH.items():
    work(count := max(int(count * share), 1))
    few, many = (timed(partial(work, n)) for n in (count, 10 * count))
    add(f"{name}, ten times as many", many, "the usual number", few, 15)

# %% [markdown]
# ### Importing a space of TypeDM's size
#
# We do not have the original, so we generate a file of its shape (Baroni and Lenci 2010): 30,693 words, 25,336 links
# with their inverses, and 130 million lines. A few links and words are common, and most are rare.

# %%
words = pa.array(pd.Series(memory.frequencies).nlargest(30_693).index.tolist())
links = [link for own in ROLE_LINKS.values() for link in own if link.islower()]
links += [f"pattern{number}" for number in range(12_668 - len(links))]
plain, inverse = pa.array(links), pa.array([f"{link}-1" for link in links])


def generate(file, lines):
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
            keys = pd.unique(link * len(words) + other)[:size]
            link, other = np.divmod(keys, len(words))
            own, weight = words.take([word] * len(keys)), random.gamma(1, 9, len(keys))
            for a, name, b in [
                (own, plain, words.take(other)),
                (words.take(other), inverse, own),
            ]:
                columns = [a, name.take(link), b, weight.round(4)]
                csv.write_csv(pa.table(columns, [*"1234"]), stream, options)


def imported(lines):
    generate(folder / "typedm.txt", lines)
    flags = [folder / "typedm.txt", "--out", folder / "imported"]
    return command("-m", "rolebook", "import", *flags)


def first_score(space):
    question = ["fit", "eat", "patient", "cake", "--space", space]
    return pd.concat(
        [command("-m", "rolebook", *question) for _ in range(3)], axis=1
    ).median(axis=1)


tenth, whole = (imported(int(lines * share**1.5)) for lines in (13e6, 130e6))
theirs, shipped = first_score(folder / "imported"), first_score("typedm")
add(
    "importing 130 million lines",
    whole.seconds,
    "a tenth",
    tenth.seconds,
    peak=whole.peak,
)
add(
    "a first score from that space",
    theirs.seconds,
    "from ours",
    shipped.seconds,
    1,
    theirs.peak,
)

# %% [markdown]
# ### CoNLL-U against our own parse
#
# The same tree gives the same links by either route, but a parser does not always find the tree that people gave. We take
# the English Web Treebank's sentences, and compare the links of their trees with those of our parse of the same words.

# %%
files = sorted(fetch("ewt-text").rglob("*.conllu"))[:: round(1 / share)]
given = [read_sentence(b) for f in files for _, b in blocks(f.read_text("utf-8"))]
parsed = sentences(parse_tokenised([[token.text for token in own] for own in given]))
by_people, by_parser = (
    {
        (number, *link[:3])
        for number, own in enumerate(trees)
        for link in typedm_links(own)
    }
    for trees in (given, parsed)
)

# %% [markdown]
# ### This run

# %% tags=["hide-input"]
COLUMNS = ["work", "seconds", "beside", "its seconds", "ratio", "most", "peak, GB"]
benchmarks = pd.DataFrame(rows, columns=COLUMNS)
most = benchmarks.pop("most").dropna()
benchmarks["target"] = most.map(
    lambda m: f"at most {m:g}" if m >= 1 else f"{1 / m:g} times faster"
)
is_met = (benchmarks["ratio"][most.index] <= most) & ~(
    benchmarks["peak, GB"][most.index] > 4
)
benchmarks["met"] = is_met.map({True: "yes", False: "no"})
if scale == 100:
    show(benchmarks.fillna({"target": "–", "met": "–"}))
else:
    say(f"A trial at scale {scale}, so each task is far smaller than its name says.")
    show(benchmarks.drop(columns=["target", "met"]))


def projected(kind):
    """Distinct triples grow as a power of the words, which two sizes fix."""
    both = [space_manifest(space) for space in (folder / "large" / kind, kind)]
    sizes = [sum(part["words"] for part in each["corpus"]) for each in both]
    line = np.polyfit(
        np.log(sizes), np.log([each["triples_counted"] for each in both]), 1
    )
    return np.exp(np.polyval(line, np.log(2e9)))


count = len(large.read_text("utf-8").split())
facts = {
    "words a second": count / one.seconds,
    "bytes of cache a word": one.cached / count,
    "million triples in two billion words": max(map(projected, ["typedm", "sddmx"]))
    / 1e6,
    "share of links found by the parser": len(by_people & by_parser) / len(by_people),
}
scratch.cleanup()
tables = {
    "benchmarks": benchmarks,
    "facts": pd.DataFrame(facts.items(), columns=["fact", "value"]),
}
print(report("benchmarks", tables, {"scale": scale}, in_full={"scale": 100}, **options))
