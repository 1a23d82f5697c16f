import json
import pickle
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from helpers import RolebookError, __version__
from helpers.charts import marked_instances
from helpers.implicit import (
    GUARDS,
    RESTRICTIONS,
    SecondLook,
    induce,
    induced_manifest,
    load_induced,
)
from helpers.implicit.confidence import MIN_CONFIDENCE, WEIGHTS, WORTH_A_LOOK, confidence
from helpers.implicit.dataset import (
    SHIPPED_NEURAL,
    SHIPPED_WITHOUT_LINKER,
    with_text,
    write_induced,
)
from helpers.implicit.induction import candidates, examined
from helpers.implicit.recipe import recipe_of
from helpers.implicit.second_look import link_evidence, window_of
from helpers.sources import catalogue
from helpers.text import Labeller, analyse, discourse
from helpers.text.labeller.model import shipped_labeller
from rolebook.datasets import judged
from rolebook.datasets.judged import held_out, load_judgements, load_ladder, load_tuning
from rolebook.texts import collection, files
from rolebook.training.confidence import fitted_weights
from rolebook.workers import NEURAL_WORKER, PARSING_WORKER, run_all

SHORT = "The minister landed in France on Monday. The visit lasted three days."
FULL = "The minister's visit to France lasted three days, officials said on Monday."
OTHER = "A late penalty won the cup final. The goalkeeper said that the match was hard."
ATTACK = (
    "Rebels reached Kabul. The attack killed twelve people.",
    "The attack on Kabul by rebels killed twelve people.",
)
STORED = Path(__file__).parent / "stored" / "induced-v1"


def found(first, second, without=()):
    table = induce(analyse(first, "A"), analyse(second, "B"), without)
    return [tuple(row) for row in table[["predicate", "role", "antecedent"]].to_numpy()]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (SHORT, FULL, [("visit", "ARG0", "The minister"), ("visit", "ARG1", "France")]),
        ("Spain has soldiers in Iraq. Honduras has withdrawn its troops.", "Honduras has withdrawn its troops from Iraq.", [("withdrawn", "ARG2", "Iraq")]),
        ("Rebels reached Kabul. The attack killed twelve people.", "The attack on Kabul killed twelve people.", [("attack", "ARG1", "Kabul")]),
        ("The ferry was bound for Dover. The ferry arrived late.", "The ferry arrived in Dover late.", [("arrived", "ARG4", "Dover")]),
        ("They flew to France, which was cold. The visit was short.", "The visit to France was short.", [("visit", "ARG1", "France")]),
        ("The visit was short. They flew home from France.", "The visit to France was short.", []),
    ],
)  # fmt: skip
def test_a_gap_is_filled_from_an_earlier_sentence_whichever_text_is_first(first, second, expected):
    assert found(first, second) == found(second, first) == expected


def test_a_copy_or_an_unrelated_text_gives_nothing():
    both = f"{FULL} {SHORT}"
    assert found(both, both, "restrictions guards") == found(both, both.upper()) == []
    assert found(both, OTHER) == found(both, "Hello!") == []


# Each pair has an instance that this check alone refuses.
REFUSED = {
    "different-number": ("Tanks entered Poland. The Polish invasion shocked the world.", "The invasion of Poland shocked the world."),
    "other-sentence": ("The chef sliced the bread with a knife in the kitchen.", "In the kitchen the chef sliced the bread with a knife."),
    "plain-role": ("The storm was fierce. The ferry sank.", "The ferry sank because of the storm."),
    "same-sense": ("The bank met on Monday. The move shocked investors.", "The bank's move shocked investors."),
    "no-pronoun": ("The queen arrived. The visit was short.", "The queen arrived early. Her visit was short."),
    "sure-counterpart": ("They met the union. The talks were short.", "The talks of the union were short."),
    "known-event": ("They flew to France. A visit can be short.", "The visit to France was short."),
    "in-focus": (f"The queen arrived. {'Rain fell. ' * 11}The visit was short.", "The queen's visit was short."),
    "no-clash": ("They flew to France. The king's visit was short.", "The queen's visit to France was short."),
    "unsaid": ("They flew to France. The visit delighted France Telecom.", "The visit to France delighted France Telecom."),
    "free-slot": ("Tanks entered Poland. The Polish invasion was quick.", "The invasion of Poland in September was quick."),
    "one-filler": ("The Senate met on Monday. The vote was close.", "The Senate's vote was close. The House's vote was easy."),
}  # fmt: skip


@pytest.mark.parametrize("check", [*RESTRICTIONS, *GUARDS])
def test_a_check_refuses_what_it_is_for_and_can_be_switched_off(check):
    others = [name for name in (*RESTRICTIONS, *GUARDS) if name != check]
    assert len(found(*REFUSED[check], others)) < len(found(*REFUSED[check], [*others, check]))


def test_one_head_word_does_not_make_two_fillers_the_same():
    first = "The queen arrived. The visit to the {} was short."
    second = "The queen's visit to the village school was short."
    assert found(first.format("school"), second) == [("visit", "ARG0", "The queen")]
    assert found(first.format("city school"), second) == []


def test_texts_without_names_are_told_apart_and_with_one_name_refused():
    table = induce(analyse(SHORT), analyse(FULL))
    assert set(table["document"]) == {"The minister landed in France on Monday. The…"}
    with pytest.raises(RolebookError, match="two names"):
        induce(analyse(SHORT, "A"), analyse(FULL, "A"))


def test_a_pronoun_is_an_antecedent_only_without_that_restriction():
    texts = (
        "The minister arrived. He was tired. The resignation was sudden.",
        "The minister's resignation was sudden.",
    )
    assert found(*texts) == [("resignation", "ARG0", "The minister")]
    assert found(*texts, "No_Pronoun") == [("resignation", "ARG0", "He")]


@pytest.fixture
def on_texts(rolebook, tmp_path, cache):
    """Write some files, and get what `induce` prints for them or for their folder."""

    def run(*texts, folder=False, options=(), model=("--model", "linear")):
        (tmp_path / "texts").mkdir(exist_ok=True)
        named = [tmp_path / "texts" / f"{name}.txt" for name in "abcd"[: len(texts)]]
        for file, text in zip(named, texts, strict=True):
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        paths = [tmp_path / "texts"] if folder else named
        status, out, err = rolebook("induce", *paths, "--format", "json", *options, *model)
        assert (status, bool(out)) in [(0, True), (2, False)]
        return json.loads(out) if out else None, err

    return run


@pytest.mark.parametrize("saved", [SHORT, f"\ufeff\n\n{SHORT}".replace(". ", ".\r\n\r\n")])
def test_offsets_point_at_the_words(on_texts, saved):
    rows, _ = on_texts(saved, FULL.replace("'", "’"))
    assert [(r["sentence"], r["antecedent"]) for r in rows] == [(1, "The minister"), (1, "France")]
    for row in rows:
        for part, file in [("predicate", "document"), ("antecedent", "document"), ("counterpart", "counterpart_document")]:  # fmt: skip
            text = Path(row[file]).read_text(encoding="utf-8-sig")
            assert text[row[f"{part}_start"] : row[f"{part}_end"]] == row[part]


def test_a_folder_gives_the_instances_of_its_pairs_and_skips_a_bad_file(on_texts):
    of_pair, _ = on_texts(SHORT, FULL)
    of_folder, err = on_texts(SHORT, FULL, OTHER, " ", folder=True)
    assert of_folder == of_pair != []
    assert "d.txt is empty. It is left out." in err


def test_a_collection_resumes_and_mends_a_damaged_part(on_texts, monkeypatch):
    monkeypatch.setattr(collection, "_PAIRS_A_TASK", 1)
    made, write = [], collection._write_part

    def stopping(*arguments):
        made.append(arguments[-1])
        if len(made) == 2:
            raise RolebookError("Stopped.")
        write(*arguments)

    def run(*options):
        return on_texts(SHORT, FULL, *ATTACK, folder=True, options=["--workers", "1", *options])[0]

    monkeypatch.setattr(collection, "_write_part", stopping)
    assert run() is None
    whole = run()
    assert {row["predicate"] for row in whole} == {"visit", "attack"}
    assert made[2:] == [made[1]]
    made[0].write_text("[[")
    assert run() == whole and made[3:] == [made[0]]
    # A part holds evidence, and serves for any threshold, but not for other checks.
    assert run("--min-confidence", "1") == [] and len(made) == 4
    assert run("--without", "guards") and len(made) == 6


def test_a_changed_file_is_not_answered_from_the_cache(on_texts):
    on_texts(SHORT, FULL, OTHER, folder=True)
    rows, _ = on_texts(*(t.replace("France", "Spain") for t in (SHORT, FULL, OTHER)), folder=True)
    assert {row["antecedent"] for row in rows} == {"The minister", "Spain"}


@pytest.fixture(scope="module")
def second_look():
    return SecondLook()


def test_the_neural_model_is_the_default_and_its_workers_get_their_memory(
    on_texts, second_look, monkeypatch
):
    expected = induce(analyse(SHORT, "A"), analyse(FULL, "B"), second_look=second_look)
    assert expected["antecedent"].tolist() == ["The minister", "France"]
    budgets = []

    def as_on_a_worker(task, inputs, total, label, workers, bytes_each):
        budgets.append(bytes_each)
        run_all(task, pickle.loads(pickle.dumps(inputs)), total, label, 1)

    monkeypatch.setattr(collection, "run_all", as_on_a_worker)
    monkeypatch.setattr(files, "SecondLook", lambda encoder, device: second_look)
    of_pair, _ = on_texts(SHORT, FULL, model=())
    of_folder, _ = on_texts(SHORT, FULL, folder=True, model=())
    for rows in (of_pair, of_folder):
        confidences = [row["confidence"] for row in rows]
        assert confidences == pytest.approx(expected["confidence"].tolist(), abs=1e-3)
        assert (rows[0]["model"], rows[0]["rolebook_version"]) == ("neural", __version__)
    linear, _ = on_texts(SHORT, FULL, folder=True)
    assert linear[0]["confidence"] != pytest.approx(of_pair[0]["confidence"], abs=1e-3)
    assert budgets == [NEURAL_WORKER, PARSING_WORKER]


def test_a_second_look_keeps_the_recipe_and_refuses_by_confidence(second_look):
    def table(pair, without=(), **options):
        return induce(*map(analyse, pair, "AB"), without, second_look=second_look, **options)

    for guard in GUARDS:
        rows = table(REFUSED[guard], min_confidence=0)[["predicate", "role", "antecedent"]]
        assert [*map(tuple, rows.to_numpy())] == found(*REFUSED[guard], "guards")
    assert table(REFUSED["plain-role"]).empty
    heard, unheard = (table((SHORT, FULL), off)["confidence"] for off in ("", "linker"))
    assert (heard != unheard).all()


def test_the_linker_reads_a_far_antecedent_and_an_endless_sentence(second_look):
    far = f"They flew to France. {'Rain fell on the hills. ' * 150}The visit lasted three days"
    for text in (f"{far}.", f"{far}, {'and the rain fell on the hills, ' * 90}and so on."):
        texts = analyse(text, "A"), analyse("The visit to France lasted three days.", "B")
        (gap,) = candidates(*texts, RESTRICTIONS, defaultdict(set))
        tokens = window_of(gap, gap.mentions[0].head).tokens
        assert len(tokens) < 100 and {"France", "visit"} <= {token.text for token in tokens}
        assert np.isfinite([*link_evidence(second_look, gap).values()]).all()


def test_to_name_a_guard_is_to_name_the_linear_model(on_texts):
    linear, _ = on_texts(SHORT, FULL)
    assert {row["model"] for row in linear} == {"linear"}
    assert on_texts(SHORT, FULL, model=["--without", "unsaid"]) == (linear, "")
    rows, err = on_texts(SHORT, FULL, model=["--model", "neural", "--without", "guards"])
    assert rows is None and "No guard vetoes" in err


@pytest.mark.parametrize("look", WEIGHTS)
def test_the_weights_are_those_that_the_tuning_events_give(look):
    tuning = load_tuning()
    assert held_out(tuning).empty
    of_every_role = tuning[tuning["sample"] != "core roles"]
    core = tuning[~tuning["role"].str.startswith("ARGM")]
    sample = {"reread": core, "with the linker": core.dropna(subset="link")}.get(
        look, of_every_role
    )
    assert fitted_weights(sample, [*WEIGHTS[look]][1:]) == pytest.approx(WEIGHTS[look], abs=0.01)


def test_the_linker_was_fitted_on_the_candidates_that_reach_it():
    core = load_tuning().query("not role.str.startswith('ARGM')")
    gates = (core[[*WEIGHTS[look]][1:]].to_dict("records") for look in ("first", "reread"))
    reaches = [min(map(confidence, both)) >= WORTH_A_LOOK for both in zip(*gates, strict=True)]
    assert reaches == core["link"].notna().tolist()


def test_the_linker_is_asked_of_core_roles_and_the_encoder_of_the_rest(second_look):
    def asked(without):
        texts = (
            analyse("The minister landed in Paris on Monday. The visit was short.", "A"),
            analyse("The minister's visit on Monday was short.", "B"),
        )
        recipe = recipe_of(without, second_look)
        rows = examined(candidates(*texts, recipe.checks, defaultdict(set)), recipe)
        return {row["role"]: row["evidence"].keys() & {"link", "same event"} for row in rows}

    assert asked("") == {"ARG0": {"link"}, "ARGM-TMP": {"same event"}}
    assert asked("linker") == {"ARG0": {"same event"}, "ARGM-TMP": {"same event"}}


def test_the_linker_prefers_the_filler_that_a_reader_would_supply(second_look):
    def evidence(first, second):
        texts = analyse(first, "A"), analyse(second, "B")
        (gap,) = candidates(*texts, RESTRICTIONS, defaultdict(set))
        return link_evidence(second_look, gap)

    first = "Ann Lee wrote to the bank. The police stopped a van. The driver was arrested."
    right = evidence(first, "The police arrested the driver.")
    wrong = evidence(first, "Ann Lee arrested the driver.")
    assert right["link"] > wrong["link"] and right["link's role"] > 0.5


def test_a_ladder_of_format_1_opens(monkeypatch):
    monkeypatch.setattr(judged, "LADDER", STORED.with_name("judgements-v1") / "ladder")
    assert load_ladder()[["rung", "one_event", "right"]].to_numpy().tolist() == [
        ["heavy edges", False, False]
    ]


def test_an_instance_of_the_ladder_is_right_if_it_passes_every_test():
    ladder = load_ladder()
    assert ladder["right"].equals(ladder.loc[:, "implicit":"reader"].all(axis=1))
    assert not ladder.duplicated(["rung", "document", "predicate_start", "role"]).any()


def test_each_shipped_data_set_is_of_the_present_models(second_look):
    for folder in (SHIPPED_NEURAL, SHIPPED_WITHOUT_LINKER):
        facts, table = induced_manifest(folder), load_induced(folder)
        assert table["confidence"].min() >= facts["settings"]["min_confidence"] == MIN_CONFIDENCE
        assert len(table) == facts["funnel"]["instances"]
    assert induced_manifest()["second_look"] == second_look.digest
    # No modifier is put to the linker.
    heard, unheard = (
        load_induced(folder).query("role.str.startswith('ARGM')").to_numpy().tolist()
        for folder in (SHIPPED_NEURAL, SHIPPED_WITHOUT_LINKER)
    )
    assert [row[:-1] for row in heard] == [row[:-1] for row in unheard]
    assert load_induced(model="neural").equals(load_induced(SHIPPED_NEURAL))
    assert load_induced(model="neural").equals(load_induced())
    with pytest.raises(RolebookError, match="not both"):
        load_induced(STORED, model="neural")


def test_a_folder_without_a_pair_gives_an_empty_table_and_says_why(on_texts):
    rows, err = on_texts(SHORT, OTHER, SHORT, folder=True)
    assert rows == [] and "No two texts are comparable" in err


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([SHORT, " \n"], [], "b.txt is empty"),
        ([b"caf\x81", FULL], [], "a.txt is not UTF-8"),
        ([SHORT.encode("utf-16-le"), FULL], [], "a.txt is not UTF-8"),
        ([SHORT, "x" * (discourse.LONGEST + 1)], [], "the limit is 200,000"),
        ([SHORT], [], "two texts or more"),
        ([SHORT, FULL], ["missing.txt"], "Cannot read missing.txt"),
        ([SHORT, FULL], ["--without", "gaurds"], "Did you mean 'guards'"),
        ([SHORT, FULL], ["--without", "linker"], "Only the neural model"),
        ([SHORT, FULL], ["--min-confidence", "85"], "from 0 to 1"),
        ([SHORT, FULL], ["--device", "cpu"], "go with the neural model"),
        ([SHORT, FULL], ["--out", "x"], "--format csv"),
        ([], ["--source", "gum"], "allsides-news"),
        ([], [], "Name two text files"),
    ],
)
def test_bad_input_gets_its_cause(on_texts, texts, options, message):
    rows, err = on_texts(*texts, options=options)
    assert rows is None and message in err


def test_markup_in_a_text_stays_text():
    texts = analyse(f"{SHORT} <img src=x> &amp;", "<b>"), analyse(FULL, "B")
    html = marked_instances(texts, induce(*texts)).data
    assert "<img" not in html and "<b>" not in html and "&amp;amp;" in html and "France]" in html


def test_a_data_set_is_stored_without_its_words_and_joins_back_to_them(tmp_path):
    table = induce(analyse(SHORT, "007"), analyse(FULL, "null")).assign(event=0)
    write_induced(tmp_path / "data", table, source="ours")
    assert "France" not in (tmp_path / "data" / "instances.csv").read_text()
    for folder in (tmp_path / "data", STORED):
        joined = with_text(load_induced(folder), {"007": SHORT, "null": FULL})
        exact = table.drop(columns=["weight", "confidence"])
        assert joined[list(exact)].equals(exact)
        assert set(joined["sentence_text"]) == {"The visit lasted three days."}
    stored = load_induced(tmp_path / "data")["confidence"]
    assert stored.tolist() == pytest.approx(table["confidence"].tolist(), abs=1e-4)


def test_a_damaged_data_set_is_refused(tmp_path):
    shutil.copytree(STORED, tmp_path / "data")
    (tmp_path / "data" / "instances.csv").write_text("document\n1\n")
    with pytest.raises(RolebookError, match="damaged"):
        load_induced(tmp_path / "data")


def test_the_shipped_data_is_of_this_source_labeller_and_these_checks():
    facts, table = induced_manifest(model="linear"), load_induced(model="linear")
    assert facts["digest"] == catalogue()["allsides-news"].digest
    assert facts["labeller"] == shipped_labeller().digest
    assert facts["settings"]["checks"] == [*RESTRICTIONS, *GUARDS]
    assert len(table) == facts["funnel"]["instances"]
    assert (table["antecedent_sentence"] < table["sentence"]).all()
    assert table.groupby("document")["event"].nunique().max() == 1
    judged = load_judgements()
    assert (judged["right"] == (judged["error"] == "")).all()


def test_the_shipped_offsets_fall_on_words_of_the_source(needs):
    needs("allsides-news")
    for row in load_induced(text=True, model="linear").itertuples():
        assert row.predicate.replace("-", "").isalnum() and row.predicate in row.sentence_text
        assert row.antecedent in row.antecedent_sentence_text
        assert row.counterpart in row.counterpart_sentence_text


def test_induction_asks_the_labeller_that_it_was_given():
    class Doubter:
        digest, label, core_roles = "doubter", Labeller().label, Labeller().core_roles

        def is_confident(self, argument):
            return False

    texts = (
        "The minister landed in France. The visit ended.",
        "The minister's visit to France ended.",
    )
    assert len(induce(*map(analyse, texts, "AB")))
    doubted = [analyse(text, name, Doubter()) for text, name in zip(texts, "AB", strict=True)]
    assert induce(*doubted).empty
    assert len(induce(*doubted, without="sure-counterpart"))
