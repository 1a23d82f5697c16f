"""The rating page must neither lose a rating nor invent one."""

import json
import shutil
from dataclasses import replace

import pytest

from helpers.implicit.coherence.pairs import bracketed
from rolebook.replication.coherence.study import write_study

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    padding = "She landed. " * 150
    pair = bracketed(
        f"{padding}The visit [to France] was short{', and it was wet' * 25}. {padding}"
    )
    pairs = [replace(pair, name=str(number)) for number in range(4)]
    return write_study(pairs, tmp_path_factory.mktemp("study") / "a.html", 4, 0).as_uri()


@pytest.fixture
def opened(browser, address):
    def open_page(context=None, **options):
        page = (context or browser.new_context(**options)).new_page()
        page.goto(address)
        return page

    return open_page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_a_swipe_that_starts_on_the_slider_leaves_the_rating(opened):
    page = opened(viewport={"width": 390, "height": 600}, has_touch=True, is_mobile=True)
    press(page, "PageDown " * 4)
    page.evaluate("$('slider').scrollIntoView({block: 'end'})")
    box, tools = page.locator("#slider").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.87 * box["width"], box["y"] + box["height"] / 2
    for kind, step in [("touchStart", 0), *(("touchMove", n) for n in range(1, 9))]:
        points = [{"x": x, "y": y - 15 * step}]
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.inner_text("#value") == "40 to the left"
    page.wait_for_timeout(500)  # a tap would only stop the scrolling
    page.locator("#slider").tap(position={"x": 0.87 * box["width"], "y": 8})
    assert "to the right" in page.inner_text("#value")


def test_two_tabs_share_their_ratings_and_a_fresh_start(opened):
    first = opened()
    second = opened(first.context)
    press(first, "Enter PageUp Enter PageUp Enter PageUp")
    second.wait_for_function("document.querySelector('#progress').textContent.includes('3 rated')")
    press(second, "ArrowLeft")
    first.reload()
    assert "3 rated" in first.inner_text("#progress")
    first.on("dialog", lambda dialog: dialog.accept())
    first.click("#clear")
    second.wait_for_function("document.querySelector('#progress').textContent.includes('0 rated')")
    press(second, "ArrowLeft")
    assert "1 rated" in second.inner_text("#progress")


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    content = json.loads(download.value.path().read_text())
    return content["rater"], [each["slider"] for each in content["ratings"]]


def name(page, rater):
    page.fill("#rater", rater)
    page.click("h1")


def test_only_withdraw_takes_a_rating_back_and_enter_invents_none(opened):
    page = opened()
    press(page, "PageUp")
    page.click("#skip")
    press(page, "PageUp Enter Enter")
    assert page.inner_text("#progress") == "Text 3 of 4; 2 rated"
    page.click("#back")
    page.click("#withdraw")
    assert page.inner_text("#progress") == "Text 2 of 4; 1 rated"


def test_each_name_has_its_own_ratings(opened):
    page = opened()
    press(page, "PageUp Enter PageUp")
    name(page, "Ada")
    page.reload()
    assert "Ada" in page.inner_text("#message")
    name(page, "Bo")
    assert page.inner_text("#progress") == "Text 1 of 4; 0 rated"
    page.click("#save")
    assert "no rating" in page.inner_text("#message")
    press(page, "ArrowLeft")
    name(page, " ")
    assert saved(page) == ("Bo", [-1])
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#clear")
    name(page, "ada ")
    assert saved(page) == ("ada", [10, 10])


def test_what_a_browser_kept_of_the_first_page_still_opens(opened):
    page = opened()
    kept = {"at": 2, "rater": "Ada ", "sliders": {"0": 7, "3": 7}}
    page.evaluate("(kept) => localStorage.setItem(key, kept)", json.dumps(kept))
    page.reload()
    assert page.inner_text("#progress") == "Text 3 of 4; 2 rated"
    page.fill("#rater", "Bo")
    press(page, "Enter")
    assert "0 rated" in page.inner_text("#progress") and "apart" in page.inner_text("#message")
    name(page, "Ada")
    assert saved(page) == ("Ada", [7, 7])


def test_start_again_warns_of_ratings_that_no_file_holds(opened):
    page, asked = opened(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    press(page, "PageUp")
    name(page, "Ada")
    page.click("#clear")
    assert saved(page) == ("Ada", [10])
    page.click("#clear")
    assert ["not saved" in question for question in asked] == [True, False]


def test_the_keys_work_after_a_click_but_not_in_the_name(opened):
    page = opened()
    for place in ("#withdraw", "#neither", "#before", "#left", "#next", "#back"):
        page.locator(place).click(force=True)
        press(page, "0 ArrowRight")
        assert page.inner_text("#value") == "1 to the right", place
        page.click("#withdraw")
    page.click("label")
    press(page, "0")
    assert page.input_value("#rater") == "0" and page.inner_text("#value") == "not rated"


@pytest.mark.parametrize(("width", "height"), [(375, 600), (740, 360)])
def test_a_phone_shows_the_whole_lead_in_and_nothing_covers_the_pair(width, height, opened):
    page = opened(viewport={"width": width, "height": height})
    before, pair, controls = (
        page.locator(part).bounding_box() for part in ("#before", ".versions", "#controls")
    )
    assert page.evaluate("$('before').scrollHeight") <= before["height"]
    assert pair["y"] + pair["height"] <= controls["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_held_enter_saves_once_and_a_change_is_not_saved(opened):
    page, files = opened(), []
    page.on("download", lambda file: files.append(file))
    press(page, "PageUp")
    page.fill("#rater", "A")
    with page.expect_download():
        for _ in range(5):
            page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert page.inner_text("#saved").startswith("Saved 1 of 4")
    page.click("#neither")
    assert "not saved" in page.inner_text("#saved") and len(files) == 1


def test_a_text_starts_at_its_top_with_the_slider_in_view(opened):
    page = opened(viewport={"width": 1366, "height": 650})
    page.evaluate("document.querySelector('#after').scrollTop = 99; scrollTo(0, 99)")
    page.click("#skip")
    assert page.evaluate("document.querySelector('#after').scrollTop + scrollY") == 0
    assert 0 < page.locator("#slider").bounding_box()["y"] < 620
