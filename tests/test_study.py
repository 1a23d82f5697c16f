"""The rating study: the page in a browser, and what becomes of the files that it saves."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from helpers import RolebookError
from helpers.implicit.coherence.pairs import bracketed
from rolebook.datasets import judged
from rolebook.replication.coherence import readers, sets
from rolebook.replication.coherence.ratings import load_preferences, read_ratings
from rolebook.replication.coherence.study import write_study

STORED = Path(__file__).parent / "stored" / "study-v1"
MARKUP = "</script><img src=x onerror=alert(1)> &amp; STUDY_DATA"
# The texts that the stored pairs were drawn from.
OPENING = "Talks end\n\nThe minister landed in France on Monday.\n\n"
TEXTS = {
    "A": OPENING + "The visit lasted three days.",
    "B": OPENING + "The visit to France lasted three days.",
}
PAIRS = {
    "TNE": STORED.with_name("fair-pairs-v1"),
    "GAPS": STORED.with_name("gap-pairs-v2"),
    "INDUCED": STORED.with_name("pairs-v1"),
}
VERDICTS = STORED.with_name("judged-pairs-v2")
JUDGEMENTS = STORED.with_name("judgements-v1")


@pytest.fixture
def stored_sets(monkeypatch):
    """Each set of pairs is its stored sample, and is drawn anew from that."""
    for name, folder in PAIRS.items():
        sample = replace(getattr(sets, name), folder=folder, texts=lambda: TEXTS)
        if sample.candidates:
            rows = sample.offsets()[[*sample.row._fields]].itertuples(index=False)
            sample = replace(sample, candidates=[sample.row(*row) for row in rows].copy)
        monkeypatch.setattr(sets, name, sample)
    verdicts = readers.judged(sets.GAPS, VERDICTS)
    monkeypatch.setattr(readers, "judged", lambda pairs: verdicts)


@pytest.fixture(scope="module")
def pairs():
    return [
        replace(bracketed(f"She landed. The visit [to {place}] was short.\n\n{MARKUP}"), name=place)
        for place in ("France", "Spain", "Italy", "Peru")
    ]


def items_of(page):
    line = next(line for line in page.read_text().splitlines() if 'id="data"' in line)
    return json.loads(line.partition(">")[2].removesuffix("</script>"))["items"]


def test_the_seed_decides_order_and_sides_and_the_authors_choice_does_not(pairs, tmp_path):
    others = [replace(pair, chose="implicit") for pair in pairs]
    first, again = (write_study(p, tmp_path / f"{n}.html", 4, 0) for n, p in enumerate([pairs, others]))  # fmt: skip
    assert first.read_bytes() == again.read_bytes()
    drawn = [items_of(write_study(pairs, tmp_path / "s.html", 4, seed)) for seed in range(5)]
    for key in ("pair", "left"):
        assert len({tuple(item[key] for item in items) for items in drawn}) > 1
    assert {sum(item["left"] == "explicit" for item in items) for items in drawn} == {2}
    with pytest.raises(RolebookError, match="only 4 pairs"):
        write_study(pairs, tmp_path / "more.html", 5, 0)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_two_raters_from_the_keyboard_to_the_preferences(pairs, tmp_path, rolebook):
    from playwright.sync_api import sync_playwright

    study = write_study(pairs, tmp_path / "study.html", 4, 0)
    # In tens, towards the explicit version.
    opinions = {"A": {"France": 3, "Spain": -2, "Italy": 2, "Peru": 0}}
    opinions["=B"] = {"France": 5, "Spain": -1, "Italy": -4, "Peru": 0}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for number, (rater, opinion) in enumerate(opinions.items()):
            page, events = browser.new_context().new_page(), []
            for kind in ("pageerror", "dialog", "console"):
                page.on(kind, lambda event, events=events: events.append(event))
            page.goto(study.as_uri())
            for done in range(4):
                assert page.inner_text("#progress") == f"Text {done + 1} of 4; {done} rated"
                assert (page.inner_text("#before"), page.inner_text("#after")) == ("She landed.", MARKUP)  # fmt: skip
                assert page.locator(".predicate").all_inner_texts() == ["visit", "visit"]
                tens = opinion[page.inner_text(".argument").removeprefix("to ")]
                rightwards = tens * (1 if page.locator("#right .argument").count() else -1)
                for _ in range(abs(tens)):
                    page.keyboard.press("PageUp" if rightwards > 0 else "PageDown")
                if not tens:
                    page.keyboard.press("0")
                page.keyboard.press("Enter")
                if done == 1:
                    page.reload()
            page.keyboard.type(rater)
            with page.expect_download() as saved:
                page.keyboard.press("Enter")
            saved.value.save_as(tmp_path / f"{number}.json")
            assert events == [] and page.locator("img").count() == 0
    files = [tmp_path / "0.json", tmp_path / "1.json"]
    assert (read_ratings(files) / 10).to_dict() == opinions
    _, out, err = rolebook("preferences", *files, "--out", tmp_path / "p.json", "--format", "csv")
    assert out.splitlines()[1].startswith("A,'=B,4,0.4")
    assert err.startswith("explicit: 1, implicit: 1, no clear preference: 1, raters differ: 1")
    found = load_preferences(tmp_path / "p.json", opinions["A"])
    assert found.to_dict() == {"France": "explicit", "Spain": "implicit"}


def test_files_of_format_1_open():
    assert read_ratings([STORED / "a.json", STORED / "b.json"]).to_dict() == {
        "test A": {"one": 30, "two": -20},
        "test B": {"one": 10, "two": 0},
    }
    assert load_preferences(STORED / "preferences.json", ["one"]).to_dict() == {"one": "explicit"}
    with pytest.raises(RolebookError, match="not one of the book's pairs"):
        load_preferences(STORED / "preferences.json", ["two"])
    with pytest.raises(RolebookError, match="`rolebook preferences` wrote"):
        load_preferences(STORED / "a.json", ["one"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rater": " TEST a"}, "are both by"),
        ({"ratings": []}, "holds no ratings"),
        ({"ratings": [{"pair": "one", "left": "explicit", "slider": 51}]}, "off the scale"),
        ({"ratings": [{"pair": "one", "slider": 5}]}, "damaged"),
        ({"ratings": [{"pair": "else", "left": "explicit", "slider": 5}]}, "No pair has two"),
        ({"format_version": 2}, "Upgrade rolebook"),
        ({"format": "mine"}, "not a file that a study's page saved"),
    ],
)
def test_a_bad_file_gets_its_cause_and_nothing_is_written(rolebook, tmp_path, change, message):
    (tmp_path / "b.json").write_text(
        json.dumps(json.loads((STORED / "b.json").read_text()) | change)
    )
    found = rolebook("preferences", STORED / "a.json", tmp_path / "b.json", "--out", tmp_path / "p")
    assert found[:2] == (2, "") and message in found[2] and not (tmp_path / "p").exists()


def test_ratings_are_never_overwritten(rolebook, tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "copy")
    a, b = folder / "a.json", folder / "b.json"
    assert "would replace the input" in rolebook("preferences", a, b, "--out", b)[2]
    c = shutil.copy(b, folder / "c.json")
    assert "left alone" in rolebook("preferences", a, c, "--out", b)[2]
    assert "ends in .html" in rolebook("study", "--out", b)[2]
    assert b.read_bytes() == (STORED / "b.json").read_bytes()


@pytest.mark.parametrize("source", ["tne", "gaps", "induced"])
def test_stored_pairs_give_both_versions(stored_sets, source):
    stored = sets.pair_set(source)
    assert [(p.chose, p.implicit, p.explicit) for p in stored.pairs(stored.offsets())] == [
        (chose, TEXTS["A"], TEXTS["B"]) for chose in ("implicit", "explicit")
    ]


@pytest.mark.parametrize(
    ("options", "label", "is_credited"),
    [
        ([], "to", True),
        (["--source", "gaps"], "to", False),
        (["--source", "Induced"], "ARG1", False),
    ],
)
def test_a_study_is_of_the_fair_pairs_unless_told(
    stored_sets, rolebook, tmp_path, options, label, is_credited
):
    page = tmp_path / "study.html"
    assert rolebook("study", *options, "--size", 2, "--out", page)[0] == 0
    assert {item["pair"] for item in items_of(page)} == {f"A:57:{label}", f"B:57:{label}"}
    assert ("Wikinews" in page.read_text()) == is_credited


def test_an_unknown_source_of_pairs_gets_the_choices(rolebook, tmp_path):
    status, _, error = rolebook("study", "--source", "news", "--out", tmp_path / "a.html")
    assert status == 2 and "tne, gaps, induced" in error


def test_a_study_leaves_out_the_pairs_that_readers_faulted(stored_sets, rolebook, tmp_path):
    readers.judged(sets.TNE).loc["A:57:to", "explicit_faulty"] = True
    status, _, error = rolebook("study", "--size", 1, "--out", tmp_path / "a.html")
    assert status == 2 and "only 0 pairs" in error


@pytest.mark.parametrize(("name", "other"), [("TNE", "gaps"), ("GAPS", "tne")])
def test_pairs_replace_only_pairs_of_their_kind(stored_sets, rolebook, tmp_path, name, other):
    folder = shutil.copytree(PAIRS[name], tmp_path / "pairs")
    for source, cause in {other: "left alone", "induced": "only stored"}.items():
        status, _, error = rolebook("pairs", "--source", source, "--out", folder)
        assert status == 2 and cause in error
    assert all((folder / f.name).read_bytes() == f.read_bytes() for f in PAIRS[name].iterdir())
    (folder / "pairs.csv").unlink()
    assert rolebook("pairs", "--source", name, "--out", folder)[0] == 0
    assert (folder / "pairs.csv").read_bytes() == (PAIRS["GAPS"] / "pairs.csv").read_bytes()


def test_a_pairs_name_tells_which_set_it_is_of():
    names = [name for each in (sets.TNE, sets.GAPS, sets.INDUCED) for name in each.offsets().index]
    assert len(set(names)) == len(names)


def test_readers_verdicts_of_format_2_open():
    verdicts = readers.judged(replace(sets.GAPS, folder=PAIRS["GAPS"]), VERDICTS)
    assert readers.votes(verdicts).to_numpy().tolist() == [[-1, -1, 0], [1, 1, 1]]
    assert readers.faults(verdicts).tolist() == pytest.approx([1 / 3, 0])


def take_as_judged(monkeypatch, reader, folder):
    """The sample must open whatever has become of the data that it judged."""
    manifest = json.loads((folder / "manifest.json").read_text())
    (digest,) = (value for key, value in manifest.items() if key.endswith("_digest"))
    monkeypatch.setattr(reader, "digest_of", lambda file: digest)


@pytest.mark.parametrize(
    ("name", "column", "first"),
    [("fair-pairs", "explicit", "test 107:615:of"), ("pairs", "grammatical", "tV78jLPUIY8yFMQe:1217:ARG2")],
)  # fmt: skip
def test_judged_pairs_of_format_1_open_for_their_pairs_alone(monkeypatch, name, column, first):
    with pytest.raises(RolebookError, match="another version"):
        readers.judged(sets.TNE, JUDGEMENTS / name)
    take_as_judged(monkeypatch, readers, JUDGEMENTS / name)
    verdicts = readers.judged(sets.TNE, JUDGEMENTS / name)[column]
    assert verdicts.index[0] == first and verdicts.tolist() == [True, True]


@pytest.mark.parametrize(
    ("name", "place", "load", "errors"),
    [
        ("judgements", "JUDGED_INSTANCES", judged.load_judgements, ["wrong label", ""]),
        ("judgements-neural", "JUDGED_NEURAL_INSTANCES", judged.load_neural_judgements, ["", ""]),
        ("tuning", "TUNING", judged.load_tuning, ["already explicit", "different events"]),
        ("links", "JUDGED_LINKS", lambda: judged.judged_links()[0], ["wrong antecedent", ""]),
        ("neural-links", "JUDGED_LINKS", lambda: judged.judged_links()[0], ["", "wrong antecedent"]),
    ],
)  # fmt: skip
def test_judgements_of_format_1_open(monkeypatch, name, place, load, errors):
    monkeypatch.setattr(judged, place, JUDGEMENTS / name)
    monkeypatch.setattr(judged, "unseen_news", list)  # the verdicts need no text
    if name != "tuning":
        take_as_judged(monkeypatch, judged, JUDGEMENTS / name)
    table = load()
    assert table["error"].tolist() == errors
    assert table["right"].tolist() == [not error for error in errors]
