"""The rating page must neither lose a rating nor invent one."""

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


def test_skip_enter_and_withdraw_leave_no_rating(opened):
    page = opened()
    press(page, "PageUp")
    page.click("#skip")
    press(page, "PageUp Enter Enter")
    assert page.inner_text("#progress") == "Text 3 of 4; 1 rated"
    page.click("#back")
    page.click("#withdraw")
    assert page.inner_text("#progress") == "Text 2 of 4; 0 rated"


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
    page.evaluate("document.querySelector('#before').scrollTop = 99; scrollTo(0, 99)")
    page.click("#skip")
    assert page.evaluate("document.querySelector('#before').scrollTop + scrollY") == 0
    assert 0 < page.locator("#slider").bounding_box()["y"] < 620
