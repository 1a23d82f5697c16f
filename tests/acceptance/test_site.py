"""Opens the built book in Chromium, from a server on this machine. Run `make book` first."""

import json
import re
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright
from sphinx_external_toc.parsing import parse_toc_yaml

from helpers.fit import ThematicFit, suggest
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.memory import bare, open_space
from helpers.memory.roles import ALL_ROLES
from rolebook.notebooks import read_notebook
from rolebook.publish.hosting import free_links
from rolebook.publish.site import build_site

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
PAGES = list(parse_toc_yaml(ROOT / "_toc.yml"))
# The pages that a build draws in one way with --experiments, and in another without.
COMPUTED = [
    p for p in PAGES if "/experiments/" in p and '"compute"' in (ROOT / f"{p}.py").read_text()
]
PHONE = {"width": 375, "height": 700}
HEAVIEST = 3_000_000

FAULTS = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const isBlank = (chart) => !all(".role-mark > *", chart).some((mark) => {
    const box = mark.getBoundingClientRect();
    return box.width + box.height > 0;
  });
  const prose = document.querySelector("article").cloneNode(true);
  all("pre, code, script, style, table.dataframe, .rolebook-texts, .rolebook-chart, mjx-container", prose)
    .forEach((node) => node.remove());
  return [
    ...all(".rolebook-chart").filter(isBlank).map((chart) => `blank: ${JSON.parse(chart.dataset.spec).description}`),
    ...all("article .math").filter((math) => !math.querySelector("mjx-container")).map((math) => `raw: ${math.textContent}`),
    ...all("mjx-merror, [data-mjx-error]").map((error) => `bad maths: ${error.textContent}`),
    ...(prose.textContent.match(/\\$\\$|\\\\(frac|sum|mathrm)|```|\\*\\*|glue:|\\]\\(/g) ?? []).map((mark) => `raw: ${mark}`),
    ...all("article img").filter((image) => !image.naturalWidth).map((image) => `no image: ${image.src}`),
    ...all(".output.stderr, .output.traceback").map((output) => `warning: ${output.textContent}`),
  ];
}"""
SHRUNKEN = """() => [...document.querySelectorAll(".rolebook-chart")].filter((chart) => {
  const width = chart.querySelector("svg").getAttribute("width");
  return chart.clientWidth && (width > 1.25 * chart.clientWidth || chart.scrollWidth > chart.clientWidth + 1);
}).map((chart) => JSON.parse(chart.dataset.spec).description)"""

CUT = """() => [...document.querySelectorAll("div.math, div.math mjx-container, div.exercise, div.exercise pre")]
  .filter((each) => each.scrollWidth > each.clientWidth + 2).map((each) => each.textContent)"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def plain_site(tmp_path_factory):
    """What a build without --experiments makes of the experiments. The rest would be the same."""
    root = tmp_path_factory.mktemp("plain")
    shutil.copy(ROOT / "_config.yml", root)
    (root / "notebooks/experiments").mkdir(parents=True)
    for page in COMPUTED:
        notebook = read_notebook(ROOT / f"{page}.py")
        free_links(notebook, "notebooks/experiments")
        nbformat.write(notebook, root / f"{page}.ipynb")
    chapters = [{"file": page} for page in COMPUTED[1:]]
    contents = {"format": "jb-book", "root": COMPUTED[0], "chapters": chapters}
    (root / "_toc.yml").write_text(json.dumps(contents))
    return build_site(root)


@pytest.fixture(scope="session")
def address(request):
    site = request.getfixturevalue(request.param) if hasattr(request, "param") else SITE
    assert site.is_dir(), "run first: make book"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "put chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, address):
    """Open a page, and fail afterwards if it logged an error or asked for anything from outside."""
    faults, tab = [], browser.new_page()

    def refuse(route):
        faults.append(f"outside: {route.request.url}")
        route.abort()

    tab.route(lambda url: not url.startswith(address), refuse)
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(str(error)))

    def go(page):
        tab.goto(f"{address}{page}.html")
        expect(tab.locator(".rolebook-chart > img")).to_have_count(0, timeout=60_000)
        tab.evaluate("() => window.MathJax?.startup?.promise")
        return tab

    yield go
    tab.close()
    assert faults == []


@cache
def soup(file):
    return BeautifulSoup(file.read_bytes(), "html.parser")


def charts(page):
    found = soup(SITE / f"{page}.html").select(".rolebook-chart")
    return [json.loads(chart["data-spec"]) for chart in found]


def encodings(spec):
    yield spec.get("encoding", {})
    parts = [part for key in ("layer", "vconcat", "hconcat") for part in spec.get(key, [])]
    for part in [*parts, *filter(None, [spec.get("spec")])]:
        yield from encodings(part)


def assert_whole(tab):
    assert tab.evaluate(FAULTS) == []
    tab.set_viewport_size(PHONE)
    tab.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=5000)
    # A chart is drawn again for the room that it has, and may shrink only a little after that.
    tab.wait_for_function(f"({SHRUNKEN})().length === 0", timeout=30_000)
    assert tab.evaluate(CUT) == []


@pytest.mark.parametrize("page", PAGES)
def test_a_page_draws_its_charts_and_maths_and_fits_a_phone(page, visit):
    assert_whole(visit(page))


@pytest.mark.parametrize("address", ["plain_site"], indirect=True)
@pytest.mark.parametrize("page", COMPUTED)
def test_an_experiment_is_whole_when_drawn_from_its_record(page, visit):
    tab = visit(page)
    expect(tab.locator("article .note").first).to_contain_text("are the recorded ones")
    assert_whole(tab)


def test_a_sentence_breaks_into_lines_and_loses_no_word_or_label(visit):
    tab = visit("notebooks/semantic_roles")
    chart = tab.locator(".rolebook-chart", has_text="as grammar")
    texts = chart.locator(".role-mark text")
    whole, height = texts.all_text_contents(), chart.bounding_box()["height"]
    tab.set_viewport_size(PHONE)
    tab.wait_for_function(f"({SHRUNKEN})().length === 0", timeout=30_000)
    assert set(texts.all_text_contents()) == set(whole)
    assert chart.bounding_box()["height"] > height
    boxes = texts.evaluate_all("(all) => all.map((text) => text.getBoundingClientRect())")
    assert all(box["height"] >= 10 and box["left"] >= 0 and box["right"] <= 375 for box in boxes)


def test_the_faults_are_seen_when_they_are_there(visit):
    tab = visit("notebooks/vrc")
    tab.evaluate("document.querySelector('.rolebook-chart').replaceChildren()")
    tab.evaluate("document.querySelector('mjx-container').remove()")
    assert [fault.partition(":")[0] for fault in tab.evaluate(FAULTS)] == ["blank", "raw"]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_light_and_has_no_dead_link(page):
    file = SITE / f"{page}.html"
    images = [file.parent / i["src"] for i in soup(file).select("img:not([src^='data:'])")]
    assert sum(part.stat().st_size for part in (file, *images)) <= HEAVIEST
    for link in {a["href"] for a in soup(file).select("a[href]")}:
        parts = urlsplit(link)
        if not parts.scheme:
            target = (file.parent / unquote(parts.path)).resolve() if parts.path else file
            assert target.is_file(), link
            assert not parts.fragment or soup(target).find(id=unquote(parts.fragment)), link


@pytest.mark.parametrize("page", [page for page in PAGES if page.startswith("notebooks/")])
def test_a_download_has_the_code_that_the_page_ran(page):
    link = soup(SITE / f"{page}.html").select_one("a.btn-download-source-button")["href"]
    download = nbformat.read((SITE / page).parent / link, 4)
    ours, theirs = (
        [
            (cell.source, cell.metadata.get("tags"))
            for cell in each.cells
            if cell.cell_type == "code" and "glue" not in cell.metadata.get("tags", [])
        ]
        for each in (download, read_notebook(ROOT / f"{page}.py"))
    )
    assert ours == theirs and download.metadata.kernelspec.name == "python3"


def test_each_chart_has_a_point_tooltips_and_labelled_axes():
    assert charts("notebooks/vrc")
    for spec in (spec for page in PAGES for spec in charts(page)):
        channels = list(encodings(spec))
        assert spec["title"]["text"] and spec["description"]
        assert any("tooltip" in each for each in channels), spec["description"]
        for axis in "xy":
            drawn = [e[axis] for e in channels if e.get(axis, {}).get("type") == "quantitative"]
            drawn = [each for each in drawn if each.get("axis", True) is not None]
            assert not drawn or any(each.get("title") for each in drawn), spec["description"]


def test_a_tooltip_answers_a_pointer_and_a_tap_stays_on_the_screen_and_closes(
    visit, browser, address
):
    tab = visit("notebooks/results")
    tab.locator(".role-mark [aria-roledescription=point]").first.hover()
    expect(tab.locator("#vg-tooltip-element")).to_contain_text("interval from")
    phone = browser.new_page(viewport=PHONE, has_touch=True)
    phone.goto(f"{address}notebooks/results.html")
    phone.wait_for_function("!document.querySelector('.rolebook-chart > img')")
    tooltip = phone.locator("#vg-tooltip-element.visible")
    for point in phone.locator(".role-mark [aria-roledescription=point]").all()[-4:]:
        point.tap()
        expect(tooltip).to_contain_text("interval from")
        box = tooltip.bounding_box()
        assert 0 <= box["x"] <= 376 - box["width"] and 0 <= box["y"] <= 701 - box["height"]
    finger = {"type": "touchStart", "touchPoints": [{"x": 5, "y": 600}]}
    phone.context.new_cdp_session(phone).send("Input.dispatchTouchEvent", finger)
    expect(tooltip).to_have_count(0)
    phone.close()


@pytest.mark.parametrize(("theme", "sign"), [("light", 1), ("dark", -1)])
def test_a_heatmaps_highest_cell_stands_out_most_from_the_page(theme, sign, visit):
    tab = visit("notebooks/onebest")
    tab.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
    ink = {"light": "#222832", "dark": "#e3e7ec"}[theme]
    chart = tab.locator(".rolebook-chart", has_text="bluest")
    expect(chart.locator(".role-title-text text")).to_have_attribute("fill", ink, timeout=30_000)
    cells = chart.locator("[aria-roledescription='rect mark']").evaluate_all(
        "(all) => all.map((cell) => [cell.__data__.datum.value, cell.getAttribute('fill')])"
    )
    low, high = (sum(map(int, re.findall(r"\d+", cell[1]))) for cell in (min(cells), max(cells)))
    assert sign * (low - high) > 100


def test_a_wide_table_keeps_its_first_column_and_shows_its_verdict(visit):
    tab = visit("notebooks/replicated")
    tab.set_viewport_size({"width": 390, "height": 800})
    table = tab.locator("table", has_text="kclusters-overall")
    verdict = table.locator("th", has_text="verdict").bounding_box()
    assert verdict["x"] + verdict["width"] < 390
    before = table.locator("td").first.bounding_box()["x"]
    assert table.evaluate(
        "(table) => (table.parentNode.scrollLeft = 60, table.parentNode.scrollLeft)"
    )
    assert table.locator("td").first.bounding_box()["x"] == pytest.approx(before, abs=2)


def test_a_pinned_cell_is_never_of_the_second_column(visit):
    tab = visit("notebooks/results")
    rows = pd.MultiIndex.from_product([["eat", "cut"], ["agent", "patient"]])
    table = pd.DataFrame({"n": range(4)}, rows).to_html(table_id="nested")
    tab.locator("article").first.evaluate("(page, table) => (page.innerHTML = table)", table)
    expect(tab.locator("#nested th", has_text="patient").first).to_have_css("position", "static")


def test_the_page_scores_as_python_does_from_a_file_too(browser):
    words, random = shipped_vocabulary(), np.random.default_rng(0)
    verbs = [
        *random.choice(words.verbs.index, 12),
        "Picked  up",
        "analysed",
        "saw",
        "to cut",
        "zzyzx",
    ]
    nouns = [*random.choice(words.nouns.index, 20), "mice", "young police officers", "cup of tea"]
    nouns += ["ice-cream", "colour", "café", "knife", "constructor", "__proto__", "<b>"]
    nouns += ["axes", "dry leaves", "a pair of scissors", "two slices of bread in a bag"]
    items = pd.DataFrame(product(verbs, ALL_ROLES, nouns), columns=["verb", "role", "noun"])
    tab = browser.new_page()
    tab.goto((SITE / "notebooks/explorer.html").as_uri())
    theirs = pd.DataFrame(tab.evaluate("(items) => rolebookQuick.scored(items)", items.to_dict("records")))  # fmt: skip
    best = tab.evaluate("rolebookQuick.extremes('bake', 'agent', 3)")["best"]
    tab.close()
    ours = ThematicFit(method="quick").score_table(items, norms=True)
    assert ours["score"].count() > 2000 and theirs["note"].tolist() == ours["note"].tolist()
    assert np.allclose(theirs["score"], ours["score"], rtol=0, atol=0.01, equal_nan=True)
    assert (theirs["percentile"] - ours["percentile"]).abs().mean() < 1
    assert best == suggest("bake", "agent", 3)["noun"].tolist()
    assert sum(file.stat().st_size for file in (SITE / "_static/quick").iterdir()) <= 10e6


@pytest.mark.parametrize("page", ["welcome", "explorer"])
def test_a_question_has_an_address_and_loads_only_what_it_needs(page, visit):
    tab = visit(f"notebooks/{page}")
    box, loaded = tab.locator(".rolebook-question"), []
    assert not tab.evaluate(
        "performance.getEntries().some((each) => each.name.includes('/quick/'))"
    )
    tab.on("request", lambda request: "/quick/" in request.url and loaded.append(request.url))
    opening = box.locator("[name=verb]").input_value()
    box.locator("[name=verb]").fill("pla")
    expect(box.locator("datalist option").first).to_have_attribute("value", "play", timeout=30_000)
    box.locator("[name=verb]").fill("play")
    box.locator("[name=nouns]").fill("violin, <img src=x>")
    box.locator("[name=nouns]").press("Enter")
    expect(box.locator(".answer")).to_contain_text(
        "'<img src=x>' is not in the vocabulary", timeout=30_000
    )
    assert "verb=play" in tab.url and len(loaded) == 2
    tab.reload()
    expect(box.locator("tbody td").first).to_have_text("violin", timeout=30_000)
    while "verb=" in tab.url:
        tab.go_back()
    expect(box.locator("[name=verb]")).to_have_value(opening)
    expect(box.locator("tbody td").first).not_to_have_text("violin", timeout=30_000)


def test_pasted_stimuli_come_back_as_a_file(visit):
    tab = visit("notebooks/explorer")
    tab.get_by_text("Score a list of stimuli").click()
    tab.fill(".rolebook-question textarea", "spoon\n\ncut\tknife\ngive,iobj,child\n=1+1")
    with tab.expect_download() as saved:
        tab.click(".rolebook-question .download")
    found, quick = pd.read_csv(saved.value.path()), ThematicFit(method="quick")
    assert found["verb"].tolist() == ["eat", "cut", "give", "eat"] and found["noun"][3] == "'=1+1"
    expected = [quick.score(*row) for row in found[["verb", "role", "noun"]].to_numpy()]
    assert np.allclose(found["score"], expected, rtol=0, atol=0.01, equal_nan=True)


def test_back_brings_the_clusters_and_their_menus_back_together(visit):
    tab = visit("notebooks/explorer")
    tab.select_option(".rolebook-explorer [name=verb]", "cut")
    tab.goto(tab.url.replace("explorer", "api").replace("notebooks", "book"))
    api = tab.inner_text("article")
    assert "Alias for field" not in api and "TEST_SETS" in api and not re.search(r" –[a-z]", api)
    assert "Ellipsis" not in api and "link(text[, min_confidence])" in api
    for verb in ("cut", "eat"):
        tab.go_back()
        expect(tab.locator(".rolebook-explorer [name=verb]")).to_have_value(verb)
        expect(tab.locator(".rolebook-explorer .heading").first).to_contain_text(f"“{verb}”")


def test_the_explorer_shows_what_the_package_computes(visit):
    tab = visit("notebooks/explorer")
    assert tab.locator("select[name=verb] option").count() >= 200
    expect(tab.locator(".rolebook-explorer thead")).to_contain_text("quick")
    for menu, choice in {"verb": "cut", "role": "patient", "space": "sddm"}.items():
        tab.select_option(f".rolebook-explorer select[name={menu}]", choice)
    shown = tab.locator(".cluster span").all_inner_texts()
    assert sorted(shown) == sorted(open_space("sddm").fillers("cut", "patient").index.map(bare))

    tab.get_by_role("button", name="kClusters").click()
    column = tab.locator(".rolebook-explorer thead th").all_inner_texts().index("kClusters")
    rows = tab.locator(".rolebook-explorer tbody tr")
    cells = [row.locator("th, td").all_inner_texts() for row in rows.all()]
    fits = [ThematicFit("sddm", "kclusters").explain("cut", "patient", row[0]) for row in cells]
    scores = [float(row[column]) for row in cells]
    assert scores == sorted(scores, reverse=True)
    assert scores == pytest.approx([fit.score for fit in fits], abs=0.006)
    rows.first.hover()
    assert set(tab.locator(".lit span").all_inner_texts()) == set(map(bare, fits[0].winner))


@pytest.mark.parametrize(("page", "lit"), [("explorer", 4), ("welcome", 2), ("neural_linker", 2)])
def test_pointing_at_a_gap_lights_what_belongs_to_it(page, lit, visit):
    texts = visit(f"notebooks/{page}").locator(".rolebook-texts").first
    outlined = "(spans) => spans.filter((s) => getComputedStyle(s).outlineStyle == 'solid').length"
    assert texts.locator("span").evaluate_all(outlined) == 0
    texts.locator(".rolebook-gap").first.hover()
    assert texts.locator("span").evaluate_all(outlined) >= lit
    expect(texts.locator(".rolebook-sure:visible")).to_have_count(1)


def test_a_solution_is_folded_until_it_is_asked_for(visit):
    solution = visit("notebooks/centroid").locator("div.solution").first
    assert solution.bounding_box()["height"] < 70
    solution.locator(".admonition-title").click()
    expect(solution.get_by_text("has length 5")).to_be_in_viewport()
