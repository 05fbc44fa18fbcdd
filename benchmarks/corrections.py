"""A correction on the page, from the click to the new page, in a guide to a whole symphony and in one to a score."""

import shutil
import statistics
from collections.abc import Iterator

from playwright.sync_api import sync_playwright
from servers import serving

from benchmarks.inputs import Inputs
from benchmarks.interfaces import WORK
from benchmarks.measuring import Table, shown
from ritornello.api import Ritornello, export

RENAME = """async (name) => {
    const form = document.querySelector(".section-editor"), began = performance.now();
    const replaced = new Promise((done) => addEventListener("replaced", done, { once: true }));
    form.label.value = name;
    form.requestSubmit();
    await replaced;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - began) / 1000;
}"""


def tables(inputs: Inputs) -> Iterator[Table]:
    local = Ritornello()
    guides = {
        "Beethoven's Fifth, from the books": local.guide(inputs.books, work=WORK),
        "A sonata movement, with its score": local.guide(inputs.sources(3, 15), inputs.scores[len(inputs.scores) // 2]),
    }
    with serving() as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(server.http)
        rows = []
        for name, guide in guides.items():
            with page.expect_response("**/page/open"):
                page.set_input_files("#open", inputs.file(export(guide)))
            page.wait_for_timeout(1000)
            rows.append([name, shown(statistics.median(page.evaluate(RENAME, f"Part {n}") for n in range(9)))])
    yield Table("Corrections", ["Guide", "Renaming a section"], rows)
