"""The explorer's two boxes in Chromium, on a page with only the site's scripts and styles."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from helpers.charts import explorer, question_box
from helpers.fit import ThematicFit
from helpers.results import recorded
from rolebook.publish import quick_data

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="put chromium on the PATH")
PATIENCE = 60_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(Path(quick_data.__file__).with_name("static"), folder, dirs_exist_ok=True)
    quick_data.write_quick_data(folder / "quick")
    tables = (recorded("explorer_data", t).query("verb == 'eat'") for t in ("fillers", "scores"))
    (folder / "page.html").write_text(
        '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="rolebook.css">'
        '<script src="quick.js"></script><script src="question.js"></script>'
        '<article class="bd-article">'
        + question_box("eat", "instrument", "fork, violin").data
        + explorer(*tables, ("eat", "instrument", "typedm")).data
    )
    return folder


@pytest.fixture
def tab(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 800})
        page.goto((site / "page.html").as_uri())
        yield page


def test_on_a_phone_each_table_keeps_its_nouns(tab):
    for noun in (".rolebook-question tbody td", ".rolebook-explorer tbody th"):
        cell = tab.locator(noun).first
        holder = "cell.closest('table').parentNode"
        cell.evaluate(
            f"(cell) => {{ {holder}.style.overflowX = 'auto'; {holder}.scrollLeft = 999 }}"
        )
        assert cell.evaluate(f"(cell) => {holder}.scrollLeft") > 50
        assert cell.bounding_box()["x"] >= 0


def test_the_rating_is_pythons_and_a_click_just_after_typing_counts(tab):
    item = pd.DataFrame({"verb": ["eat"], "role": "instrument", "noun": "fork"})
    rating = ThematicFit().score_table(item, norms=True)["predicted_rating"].item()
    opening = tab.locator(".answer tbody td").nth(1).inner_text()
    tab.get_by_role("button", name="Score").click()
    offered = tab.locator(".answer button", has_text="spoon").first
    expect(offered).to_be_visible(timeout=PATIENCE)
    assert tab.locator(".answer tbody td").nth(1).inner_text() == opening == f"{rating:.1f}"
    tab.locator("[name=nouns]").fill("sauce")
    offered.click(delay=1500)  # long enough for another answer to take the button's place
    expect(tab.locator("[name=nouns]")).to_have_value("sauce, spoon")


def test_after_a_failed_load_no_old_score_stays(tab, site):
    hidden = (site / "quick/agent.js").rename(site / "hidden.js")
    tab.locator(".rolebook-question [name=role]").select_option("agent")
    expect(tab.locator(".status")).to_contain_text("could not be loaded", timeout=PATIENCE)
    expect(tab.locator(".answer")).to_be_empty()
    hidden.rename(site / "quick/agent.js")
    tab.get_by_role("button", name="Score").click()
    expect(tab.locator(".answer tbody tr")).to_have_count(2, timeout=PATIENCE)
