"""Encode the vocabulary once, and store short vectors with each word's norms."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

from helpers.fit.regression.consensus import forms_of
from helpers.fit.vocabulary import PHRASES, VARIANTS, VECTORS_FORMAT, WORDS
from helpers.io.arrays import ARRAYS
from helpers.io.hub import PINS, located, require_extra
from helpers.io.manifests import check_replaceable, write_manifest
from helpers.io.paths import staged_folder
from helpers.io.progress import tracked
from helpers.memory import bare, open_space, space_manifest
from helpers.memory.lexicon import ONLY_FORM_OF, possible_lemmas
from helpers.text.corpus import read_corpus
from rolebook.training.vocabulary import chosen_words, possible_classes

ENCODER = "sentence-transformers/all-mpnet-base-v2"
DIMENSIONS = 128
_BATCH = 64
_LEVELS = 63  # on each side of zero; more would cost bytes and change no rank


def write_vectors(out: Path) -> Path:
    """Choose the words, encode them, and write the folder."""
    check_replaceable(out, "vectors", VECTORS_FORMAT)
    require_extra()
    corpus = space_manifest("typedm")["corpus"]
    texts = (each.text for part in corpus for each in read_corpus(part["source"]))
    counts, spellings = chosen_words(open_space("typedm"), texts)
    nouns, verbs = ([word for word in counts.index if word[-1] == pos] for pos in "nv")

    templates = {"v": "to {VB}", **PHRASES}
    long = {"n": _encoded(list(map(bare, nouns)))}
    for name, template in templates.items():
        long[name] = _encoded([template.format_map(forms_of(bare(verb))) for verb in verbs])
    # The axes are the nouns', since it is nouns that are to be told apart.
    axes = PCA(DIMENSIONS, svd_solver="full").fit(long["n"])
    short = {name: axes.transform(vectors) for name, vectors in long.items()}

    words = pd.DataFrame(index=pd.Index([*nouns, *verbs], name="word"))
    words["frequency"] = np.log10(1e9 * counts / sum(part["words"] for part in corpus)).round(2)
    words = words.join(_classes(nouns, short["n"])).fillna({"class": ""})
    words["head"] = [_head(word, words["class"], spellings) for word in words.index]
    kinds = {"spelling": spellings, "form": _irregular([*words.index, *spellings])}
    rows = [(kind, *pair) for kind, pairs in kinds.items() for pair in sorted(pairs.items())]
    encoder = [ENCODER, PINS[ENCODER]["revision"]]
    with staged_folder(out) as draft:
        words.reset_index().to_parquet(draft / WORDS, compression="zstd")
        others = pd.DataFrame(rows, columns=["kind", "variant", "word"])
        others.to_parquet(draft / VARIANTS, compression="zstd")
        np.savez_compressed(draft / ARRAYS, **{n: _rounded(v) for n, v in short.items()})  # type: ignore[arg-type]
        write_manifest(
            draft,
            "vectors",
            VECTORS_FORMAT,
            sources=[part["source"] for part in corpus],
            settings={"encoder": encoder, "dimensions": DIMENSIONS, "phrases": templates},
            command="rolebook train --model vectors --out data/models/vectors",
        )
    return out


def _encoded(texts: list[str]) -> NDArray[np.float32]:
    """The mean of each text's last states, scaled to length 1, at half precision."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    folder = located(ENCODER)
    tokenise, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    # Texts of one length need no padding.
    order = np.argsort([len(pieces) for pieces in tokenise(texts)["input_ids"]], kind="stable")
    vectors = np.empty((len(texts), model.config.hidden_size), np.float16)
    for start in tracked(range(0, len(texts), _BATCH), "Encoding"):
        rows = order[start : start + _BATCH]
        batch = tokenise([texts[row] for row in rows], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        vectors[rows] = torch.nn.functional.normalize(states.sum(dim=1)).numpy()
    return vectors.astype(np.float32)


def _rounded(vectors: NDArray) -> NDArray[np.int8]:
    return np.rint(_LEVELS * vectors / abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def _classes(nouns: list[str], vectors: NDArray) -> pd.DataFrame:
    """Of the classes that WordNet allows a noun, the one that its vector suggests, and how surely.

    WordNet's first sense alone would make *tiger* a person.
    """
    allowed = list(map(possible_classes, nouns))
    sure = [place for place, classes in enumerate(allowed) if len(set(classes)) == 1]
    model = LogisticRegression(C=1, class_weight="balanced", max_iter=1000).fit(
        vectors[sure], [allowed[p][0] for p in sure]
    )
    found = []
    for classes, row in zip(allowed, model.predict_proba(vectors), strict=True):
        likely = dict(zip(model.classes_, row, strict=True))
        # Each later sense counts half as much as the one before.
        votes = [likely[name] / 2**rank for rank, name in enumerate(classes)]
        name = classes[np.argmax(votes)] if classes else ""
        found.append((name, round(float(likely.get(name, 0)), 2)))
    return pd.DataFrame(found, nouns, ["class", "typicality"])


def _head(word: str, classes: pd.Series, spellings: dict[str, str]) -> str:
    """A *police officer* is an officer, but a *hot dog* is of another class than a dog."""
    parts, pos = bare(word).split(), word[-1]
    head = f"{parts[0 if pos == 'v' else -1]}-{pos}"
    head = spellings.get(head, head)
    return head if len(parts) > 1 and classes.get(head) == classes[word] else ""


def _irregular(words: list[str]) -> dict[str, str]:
    """The lemma of each form that the regular endings would misread."""
    from lemminflect import getAllInflections

    known, found = set(words), dict(ONLY_FORM_OF)
    for word in (word for word in words if " " not in word):
        inflections = getAllInflections(bare(word), {"n": "NOUN", "v": "VERB"}[word[-1]])
        forms = {f"{form}-{word[-1]}" for of_tag in inflections.values() for form in of_tag}
        for form in sorted(forms - known):
            if next(filter(known.__contains__, possible_lemmas(form, {})), None) != word:
                found.setdefault(form, word)
    return found
