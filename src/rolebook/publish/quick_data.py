"""What static/quick.js needs to score as the method `quick` does, as scripts that a page can load.

A page that was opened from a file may run a script, but may not fetch anything else.
"""

import base64
import json
import zlib
from pathlib import Path

import numpy as np

from helpers.fit import lists
from helpers.fit.norms import calibration
from helpers.fit.regression.quick import SIMILAR_VERBS
from helpers.fit.regression.scorer import QuickRegression
from helpers.fit.vocabulary import AROUND_HEAD, OPENERS, SHIPPED, TWO_LEMMAS, variants
from helpers.fit.workbench import ANIMATE
from helpers.io.arrays import stored_arrays
from helpers.memory.lexicon import ALSO_FORM_OF, ENDINGS, bare
from helpers.memory.roles import ALL_ROLES, ROLE_OF

# These roundings move a score by a few thousandths, and keep the whole under 10 MB.
_STEPS = 10  # to each unit of a damped weight
_COARSER = 8  # for the phrases, which weigh little


def write_quick_data(folder: Path) -> None:
    """Write `words.js`, which every question needs, and a script for each role."""
    quick = QuickRegression("typedm")
    words = quick.features.vocabulary
    # With the commonest nouns first, a verb's fillers lie close together and compress well.
    order = np.argsort(-words.nouns["frequency"].to_numpy(), kind="stable")
    tables = {"n": words.nouns.iloc[order], "v": words.verbs}
    row = {word: place for table in tables.values() for place, word in enumerate(table.index)}
    facts = {
        "words": {pos: list(map(bare, table.index)) for pos, table in tables.items()},
        "heads": {pos: [row.get(h, -1) for h in table["head"]] for pos, table in tables.items()},
        "frequencies": {pos: table["frequency"].tolist() for pos, table in tables.items()},
        "classes": tables["n"]["class"].tolist(),
        "rivals": [row[noun] for noun in words.rivals()],
        "spellings": words.spellings,
        "forms": variants("form"),
        "alsoForms": ALSO_FORM_OF,
        "endings": ENDINGS,
        "openers": OPENERS,
        "aroundHead": AROUND_HEAD,
        "twoLemmas": TWO_LEMMAS,
        "roles": ROLE_OF,
        "usualClasses": ANIMATE,
        "weights": quick.weights.table.to_dict("records"),
        "calibration": calibration().to_dict("index"),
        "similarVerbs": SIMILAR_VERBS,
        "lenders": lists.LENDERS,
        "lenderPower": lists.LENDER_POWER,
        "mostNouns": lists.MOST_NOUNS,
        "sharpness": lists.SHARPNESS,
        "steps": _STEPS,
    }
    places = np.argsort(order)
    folder.mkdir(parents=True)
    with stored_arrays("vocabulary", SHIPPED) as arrays:
        vectors = {"n": arrays["n"][order].tobytes(), "v": arrays["v"].tobytes()}
        _write(folder / "words.js", facts=json.dumps(facts).encode(), **vectors)
        for role in ALL_ROLES:
            fillers = quick.features.fillers(role)[:, order].sorted_indices()
            # Gaps compress better than places, and their high bytes better apart from the low.
            gaps = np.diff(fillers.indices, prepend=0) % 2**16
            ranked = quick.features.lists.ranked(role).items()
            _write(
                folder / f"{role}.js",
                lists=json.dumps([(verb, places[own].tolist()) for verb, own in ranked]).encode(),
                phrases=np.rint(arrays[role] / _COARSER).astype(np.int8).tobytes(),
                ends=fillers.indptr.astype("<u4").tobytes(),
                gaps=np.concatenate([gaps % 256, gaps // 256]).astype(np.uint8).tobytes(),
                weights=np.rint(fillers.data * _STEPS).clip(1, 255).astype(np.uint8).tobytes(),
            )


def _write(file: Path, **parts: bytes) -> None:
    packed = {name: zlib.compress(data, 9) for name, data in parts.items()}
    texts = {name: [len(z), base64.b85encode(z, pad=True).decode()] for name, z in packed.items()}
    file.write_text(f"document.currentScript.parts = {json.dumps(texts)};\n", encoding="ascii")
