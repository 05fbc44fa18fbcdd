"""The page and the saved guide in a real browser, against a real server."""

import io
import json
import re
import wave

import pytest
from axe_playwright_python.sync_playwright import Axe
from needs import program
from playwright.sync_api import expect, sync_playwright
from servers import serving

LIT = re.compile(r"\blit\b")
HOSTILE = '</script><img src=x onerror="document.title=1"><script>document.title=2</script>'
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])


@pytest.fixture
def page(browser, server):
    """Fails the test if a script throws, the security policy is broken, or anything is loaded from elsewhere."""
    page = browser.new_page(viewport={"width": 1200, "height": 900}, reduced_motion="reduce")
    page.set_default_timeout(60_000)
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    own = ("http://127.0.0.1:", "blob:", "data:", "file:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.goto(server.http)
    yield page
    page.context.close()
    assert not faults


@pytest.fixture
def sonata(page):
    press(page, "Mozart’s Sonata K. 545")
    expect(page.locator("#title")).to_be_focused()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value


def saved_work(page):
    return json.loads(downloaded(page, page.locator("#save")).path().read_bytes())


def exported(page, group, format):
    page.locator("#exports summary").click()
    return downloaded(page, page.get_by_role("group", name=group).locator(f"[data-format={format}]"))


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def silence(seconds):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * seconds)
    return upload("concert.wav", sound.getvalue())


def serious_faults(page):
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]


def test_chosen_dropped_and_pasted_sources_make_a_guide(page, examples):
    song = examples / "song"
    page.locator("#sources [type=file]").set_input_files(song / "review.md")
    page.get_by_label("Paste a description").fill("A trumpet joins in the second chorus. The bridge is slow.")
    make_drop = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'chart.txt')); return d }"
    dropped = page.evaluate_handle(make_drop, (song / "chords.txt").read_text())
    page.locator("#chords").dispatch_event("drop", {"dataTransfer": dropped})
    press(page, "Make the guide")
    expect(page.locator("#title")).to_have_text("Harbour Lights Out")
    expect(page.locator(".row", has_text="A trumpet joins")).to_contain_text("Pasted Text")
    expect(page.locator(".chord").nth(1)).to_have_text("A/C♯")


def test_errors_stand_beside_their_input(page):
    press(page, "Make the guide")
    expect(page.locator("#sources-error")).to_contain_text("at least one description")
    page.get_by_label("Paste a description").fill("The first verse is quiet. The chorus is loud.")
    page.get_by_label("Paste chords").fill("no music in here at all")
    press(page, "Make the guide")
    expect(page.locator("#chords-error")).to_contain_text("chord")
    page.get_by_label("Paste chords").fill("")
    page.locator("#sources [type=file]").set_input_files(upload("empty.txt", b""))
    press(page, "Make the guide")
    expect(page.locator("#sources li", has_text="empty.txt").get_by_role("alert")).to_be_visible()
    expect(page.locator(".reading")).to_contain_text("The chorus is loud.")
    page.locator("#open").set_input_files(upload("other.json", b"{}"))
    expect(page.locator("#form-error")).to_contain_text("not a saved guide")


def test_a_key_is_asked_for_until_it_is_right(page):
    with serving(api_keys="a-key-for-this-test-only") as keyed:
        page.goto(keyed.http)
        page.get_by_label("Paste chords").fill("C F G C")
        press(page, "Make the guide")
        for key, complaint in [("wrong", ""), ("a-key-for-this-test-only", "That key was not accepted.")]:
            expect(page.locator("#key-error")).to_have_text(complaint)
            page.locator("#key").fill(key)
            press(page, "Use this key")
        expect(page.locator(".chord")).to_have_text(["C", "F", "G", "C"])


def test_pointing_ties_text_timeline_and_partners(sonata):
    row = sonata.locator(".row", has_text="begins at bar 29")
    row.hover()
    expect(sonata.locator(".chord.lit").first).to_have_text("Gm")
    sonata.locator('[data-place="bar 42"] .chord').hover()
    expect(sonata.locator(".row.lit")).to_contain_text("starts at bar 42")
    sonata.get_by_role("checkbox", name="Listener").uncheck()
    expect(row.locator("dt:visible")).to_have_text(["Programme Note", "Teacher"])
    sonata.get_by_label("Side by side").check()
    line = sonata.locator(".line", has_text="begins at bar 29")
    line.focus()
    partner = sonata.locator(".line", has_text="seizes that fanfare")
    expect(partner).to_have_class(LIT)
    expect(sonata.locator(".line", has_text="through a wall")).not_to_have_class(LIT)
    expect(sonata.locator(".why")).to_contain_text("seizes that fanfare")
    sonata.keyboard.press("ArrowLeft")
    expect(partner).to_be_focused()
    expect(line).to_have_class(LIT)


def test_the_chords_sound_and_the_guide_follows(sonata):
    sonata.evaluate("""() => {
        window.notes = [];
        const start = OscillatorNode.prototype.start;
        OscillatorNode.prototype.start = function (when) {
            notes.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)) % 12);
            start.call(this, when);
        };
    }""")
    row = sonata.locator(".row", has_text="begins at bar 29")
    row.get_by_role("button").click()
    expect(row).to_have_class(re.compile("heard"))
    assert sorted(sonata.evaluate("notes.slice(0, 4)")) == [2, 7, 7, 10]
    expect(sonata.locator(".now")).to_contain_text(re.compile("bar 3[0-9]"))
    press(sonata, "Pause")
    expect(sonata.locator(".play")).to_have_text("Play")


def test_a_recording_is_tapped_and_stays_in_the_browser(sonata):
    sent = []
    sonata.on("request", lambda request: request.url.startswith("http") and sent.append(request.url))
    sonata.get_by_label("Use a recording").set_input_files(silence(60))
    for seconds in (2, 20, 30):
        expect(sonata.locator(".tapping")).to_be_visible()
        sonata.locator("audio").evaluate("(audio, seconds) => audio.currentTime = seconds", seconds)
        press(sonata, "Tap as it starts")
    sonata.locator("audio").evaluate("audio => audio.currentTime = 21")
    expect(sonata.locator(".now")).to_contain_text("Development")
    assert not sent
    assert "00:00:20.000 -->" in exported(sonata, "The guide", "vtt").path().read_text()
    press(sonata, "Undo")
    assert [tap["seconds"] for tap in saved_work(sonata)["movements"][0]["recording"]["taps"]] == [2, 20]
    press(sonata, "Play")
    expect(sonata.locator(".play")).to_have_text("Pause")
    assert not sonata.locator("audio").evaluate("audio => audio.paused")


def test_corrections_are_undone_saved_and_opened(sonata):
    original = saved_work(sonata)
    press(sonata, "Correct")
    boundary = sonata.get_by_role("slider").first
    start = float(boundary.get_attribute("aria-valuenow"))
    boundary.press("ArrowRight")
    expect(boundary).not_to_have_attribute("aria-valuenow", str(start))
    expect(boundary).to_be_focused()
    press(sonata, "Undo")
    assert saved_work(sonata) == original

    lane = sonata.get_by_role("group", name="Sections", exact=True)
    boundary.drag_to(lane, target_position={"x": lane.bounding_box()["width"] * 20 / 73, "y": 10})
    expect(boundary).to_have_attribute("aria-valuetext", "bar 21")
    sonata.locator('[data-section="1"]').click()
    sonata.get_by_label("New name").fill("Storm")
    press(sonata, "Rename")
    expect(sonata.locator('[data-section="1"]')).to_contain_text("Storm")

    sonata.get_by_label("Side by side").check()
    pairs = [("begins at bar 29", "seizes that fanfare", "removed"), ("through a wall", "in bars 71-73", "linked")]
    for one, other, outcome in pairs:
        sonata.locator(".line", has_text=one).click()
        sonata.locator(".line", has_text=other).press("Enter")
        expect(sonata.locator(".said")).to_contain_text(outcome)
    corrected = saved_work(sonata)
    links = corrected["movements"][0]["alignment"]["links"]
    assert len(links) == len(original["movements"][0]["alignment"]["links"])
    assert links[-1]["evidence"] == ["linked by hand"]

    page_file = exported(sonata, "The guide", "html").path()
    sonata.reload()
    sonata.locator("#open").set_input_files(page_file)
    expect(sonata.locator('[data-section="1"]')).to_contain_text("Storm")
    assert saved_work(sonata) == corrected


def test_every_export_downloads(sonata):
    buttons = sonata.locator("[data-format]").all()
    assert {button.evaluate("b => b.parentNode.dataset.kind") for button in buttons} == {
        "guide",
        "sections",
        "alignment",
    }
    for button in buttons:
        sonata.locator("#exports summary").click()
        download = downloaded(sonata, button)
        assert download.suggested_filename.endswith(button.get_attribute("data-suffix"))
        assert download.path().stat().st_size > 20


def test_hostile_text_stays_text_on_the_page_and_offline(page, tmp_path):
    prose = f"The first verse is quiet, with {HOSTILE} in it. The chorus is loud.".encode()
    page.locator("#sources [type=file]").set_input_files([upload("<img src=x>.txt", prose), upload("b.txt", prose)])
    page.get_by_label("Paste chords").fill("| C | F | G | C |\n" * 8)
    press(page, "Make the guide")
    press(page, "Correct")
    page.get_by_label("New name").fill('"><img src=x>')
    press(page, "Rename")
    expect(page.locator('[data-section="0"]')).to_contain_text('"><img src=x>')
    exported(page, "The guide", "html").save_as(tmp_path / "guide.html")
    for offline in (False, True):
        if offline:
            saved_work(page)
            page.context.set_offline(True)
            page.goto((tmp_path / "guide.html").as_uri())
        expect(page.locator(".reading")).to_contain_text(HOSTILE)
        expect(page.locator("img")).to_have_count(0)
        expect(page).to_have_title(re.compile("Listening guide"))
    press(page, "Play")
    expect(page.locator(".chord.heard")).to_have_count(1)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_nothing_serious_hinders_access(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    press(page, "Mozart’s Sonata K. 545")
    press(page, "Correct")
    press(page, "Sources")
    assert not serious_faults(page)
    press(page, "Sources")
    page.get_by_label("Side by side").check()
    assert not serious_faults(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
