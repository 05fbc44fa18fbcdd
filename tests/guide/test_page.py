"""The page and the saved guide in a real browser, against a real server."""

import io
import itertools
import json
import re
import wave

import httpx
import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from needs import program
from playwright.sync_api import expect, sync_playwright
from servers import Server, free_port, serving
from sounds import BAR, CHORUS, VERSE, encoded, played

LIT = re.compile(r"\blit\b")
SHEET = "[Verse]\nC      G\nA lamp in the hall\nAm    F\nA coat on the wall\n\n[Chorus]\nF    G\nRow me home\n"
NOTE = "The first verse is only a whisper. The first chorus brings in the drums."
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
    page.on("dialog", lambda dialog: dialog.accept())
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


def paste(page, *texts):
    for text, following in itertools.zip_longest(texts, texts[1:]):
        page.get_by_label("Paste a description or chords").fill(text)
        if following:
            press(page, "Add it and paste another")


def make(page):
    press(page, "Make the guide")
    expect(page.locator("#title")).to_be_focused()


def seek(page, seconds):
    script = (
        "(audio, time) => new Promise((done) => (audio.addEventListener('seeked', done), (audio.currentTime = time)))"
    )
    page.locator("audio").evaluate(script, seconds)


def silence(seconds):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * seconds)
    return upload("concert.wav", sound.getvalue())


def serious_faults(page):
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]


def test_chosen_dropped_and_pasted_things_are_told_apart(page, examples):
    song = examples / "song"
    page.locator("#files").set_input_files(song / "review.md")
    paste(page, "A trumpet joins in the second chorus. The bridge is slow.")
    make_drop = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'chart.txt')); return d }"
    dropped = page.evaluate_handle(make_drop, (song / "chords.txt").read_text())
    page.locator("h1").dispatch_event("drop", {"dataTransfer": dropped})
    make(page)
    expect(page.locator("#title")).to_have_text("Harbour Lights Out")
    expect(page.locator(".row", has_text="A trumpet joins")).to_contain_text("Pasted Text")
    expect(page.locator(".chord").nth(1)).to_have_text("A/C♯")


def test_errors_are_in_view_and_in_plain_words(page):
    page.set_viewport_size({"width": 390, "height": 700})
    press(page, "Make the guide")
    expect(page.locator("#page-error")).to_contain_text("Drop a file")
    expect(page.locator("#page-error")).to_be_in_viewport()
    for text, words in [
        ("https://example.org/notes", "save the page"),
        ("The horn calls again. " * 3100, "name of the work"),
        ("Der Satz beginnt mit einem Hornruf, und die Streicher antworten leise darauf. " * 3, "English"),
    ]:
        paste(page, text)
        press(page, "Make the guide")
        expect(page.locator("#pasted-error")).to_contain_text(words)
        expect(page.locator("#pasted-error")).not_to_contain_text("--")
        expect(page.locator("#pasted-error")).to_be_in_viewport()
    paste(page, NOTE)
    page.locator("#files").set_input_files(upload("empty.txt", b""))
    make(page)
    expect(page.get_by_role("list", name="What is missing")).to_contain_text("empty.txt")
    page.locator("#open").set_input_files(upload("other.json", b"{}"))
    expect(page.locator("#page-error")).to_contain_text("not a saved guide")
    expect(page.locator(".reading")).to_contain_text("brings in the drums")
    page.context.set_offline(True)
    page.locator("#exports summary").click()
    page.locator("[data-format=markdown]").first.click()
    expect(page.locator("#page-error")).to_contain_text("cannot be reached")


def test_nothing_is_lost_to_an_example_a_reload_or_back(page, server):
    page.locator("#files").set_input_files(upload("note.txt", NOTE.encode()))
    paste(page, SHEET)
    press(page, "a pop song")
    expect(page.locator("#title")).to_have_text("Harbour Lights Out")
    press(page, "Sources")
    make(page)
    expect(page.locator(".reading")).not_to_contain_text("guitar")
    press(page, "Correct")
    page.get_by_label("New name").fill("Lamp verse")
    press(page, "Rename")
    expect(page.locator(".chapter h2").first).to_have_text("Lamp verse")
    page.evaluate("async () => (await import('./static/keeping.js')).kept('guide')")
    for leave in (page.reload, lambda: (page.goto(f"{server.http}/healthz"), page.go_back())):
        leave()
        expect(page.locator(".chapter h2").first).to_have_text("Lamp verse")
        expect(page.locator("#pasted")).to_have_value(SHEET)
        expect(page.locator(".chosen li")).to_contain_text("note.txt")
    press(page, "Sources")
    press(page, "Start afresh")
    expect(page.locator("#title")).to_have_count(0)
    page.evaluate("async () => (await import('./static/keeping.js')).kept('guide')")
    page.reload()
    expect(page.locator("#pasted")).to_have_value("")
    expect(page.locator("#title, .chosen li")).to_have_count(0)


def test_a_long_call_can_be_cancelled(page):
    page.route("**/page/make", lambda route: None)
    paste(page, NOTE)
    press(page, "Make the guide")
    page.locator("#cancel").click()
    expect(page.locator("#page-error")).to_have_text("Cancelled.")
    page.unroute_all(behavior="ignoreErrors")
    make(page)


def test_a_pasted_sheet_comes_back_with_its_words_and_follows_corrections(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    paste(page, SHEET)
    make(page)
    expect(page.get_by_role("group", name="The chart")).to_be_visible()
    press(page, "Correct")
    page.locator('[data-section="1"]').click()
    page.get_by_label("New name").fill("Hook in F")
    press(page, "Rename")
    expect(page.locator("pre")).to_contain_text("[Hook in F]")
    press(page, "Copy")
    expect(page.locator(".said")).to_contain_text("copied")
    assert page.evaluate("navigator.clipboard.readText()") == SHEET.replace("Chorus", "Hook in F")


@pytest.mark.parametrize(("down", "kept"), [("alignment", "Bars 29–41"), ("segmentation", "seizes that fanfare")])
def test_with_a_service_down_the_page_has_the_other_half(page, down, kept):

    with Server(**{f"{down}_address": f"127.0.0.1:{free_port()}"}) as half:
        half.until(lambda: httpx.get(f"{half.http}/readyz?need=any").is_success)
        page.goto(half.http)
        press(page, "Mozart’s Sonata K. 545")
        expect(page.locator(".reading")).to_contain_text(kept)
        expect(page.get_by_role("list", name="What is missing")).to_contain_text("missing from this guide")
        expect(page.get_by_role("list", name="What is missing")).not_to_contain_text("127.0.0.1")


def test_a_language_model_is_offered_only_where_there_is_one(page):
    expect(page.locator("#language-model")).to_be_hidden()
    with serving(language_model_url=f"http://127.0.0.1:{(port := free_port())}/v1", language_model="small") as other:
        page.goto(other.http)
        expect(page.locator("#language-model")).to_contain_text(f"sent to small at 127.0.0.1:{port}")
        expect(page.locator("#method")).not_to_be_checked()


def test_an_upload_can_be_tried_on_the_api_page(page, server):
    page.goto(f"{server.http}/docs")
    page.get_by_text("POST /v1/segment", exact=True).click()
    form = page.locator("form[action='v1/segment']")
    form.locator("[type=file]").first.set_input_files(upload("song.txt", SHEET.encode()))
    form.get_by_text("Send the form").click()
    answer = json.loads(form.locator("output pre").inner_text())
    assert [section["label"] for section in answer["sections"]] == ["verse", "chorus"]


def test_a_key_is_asked_for_until_it_is_right(page):
    with serving(api_keys="a-key-for-this-test-only") as keyed:
        page.goto(keyed.http)
        paste(page, "C F G C")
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
    sonata.locator('[data-section="2"]').click()
    sonata.keyboard.press("Space")
    expect(sonata.locator(".play")).to_have_text("Pause")
    expect(sonata.locator(".now")).to_contain_text("Recapitulation")


def test_a_recording_is_tapped_and_stays_in_the_browser(sonata):
    sent = []
    sonata.on("request", lambda request: request.url.startswith("http") and sent.append(request.url))
    sonata.get_by_label("Use a recording").set_input_files(silence(60))
    expect(sonata.locator(".tapping")).to_be_visible()
    for seconds in (2, 20, 30):
        seek(sonata, seconds)
        sonata.keyboard.press("t")
    seek(sonata, 21)
    expect(sonata.locator(".now")).to_contain_text("Development")
    assert not [url for url in sent if "methods" not in url]
    assert "00:00:20.000 -->" in exported(sonata, "The guide", "vtt").path().read_text()
    assert "20.000000\t30.000000\tdevelopment" in exported(sonata, "Sections", "lab").path().read_text()
    seek(sonata, 33)
    press(sonata, "Undo")
    expect(sonata.locator(".next option:checked")).to_have_text("Recapitulation")
    sonata.get_by_label("Use a recording").set_input_files(silence(40))
    expect(sonata.locator(".said")).to_contain_text("times are for concert.wav")
    press(sonata, "Tap")
    assert [tap["seconds"] for tap in saved_work(sonata)["movements"][0]["recording"]["taps"]] == [2, 20]


@pytest.mark.parametrize("at_once", [True, False])
def test_a_recording_is_followed_only_when_that_is_asked_for(page, at_once):
    page.locator("#files").set_input_files(upload("take.wav", encoded(played(" ".join([VERSE, CHORUS] * 2)))))
    paste(page, NOTE, f"[Verse]\n| {' | '.join(VERSE.split())} |\n[Chorus]\n| {' | '.join(CHORUS.split())} |\n")
    expect(page.locator("#consent")).to_contain_text("sent to the server, which keeps none of it")
    page.locator("#follow").set_checked(at_once)
    make(page)
    if not at_once:
        assert "recording" not in saved_work(page)["movements"][0]
        press(page, "Follow it for me")
    expect(page.locator(".row", has_text="the drums").locator(".where")).to_contain_text(re.compile("0:1[56]"))
    expect(page.locator(".tapping")).to_be_visible()
    seek(page, 26 * BAR)
    expect(page.locator(".row.heard")).to_contain_text("the drums")


def test_sentences_are_moved_hidden_added_and_credited(sonata):
    press(sonata, "Correct")
    sonata.locator(".sentence", has_text="seizes that fanfare").click()
    sonata.get_by_label("Place").fill("99")
    press(sonata, "Put it there")
    expect(sonata.locator("#sentence-error")).to_contain_text("within bars 1–73")
    sonata.get_by_label("Place").fill("60-61")
    press(sonata, "Put it there")
    expect(sonata.locator(".row", has_text="seizes that fanfare")).to_contain_text("Bars 60–61")
    sonata.locator(".sentence", has_text="Now a cloud").press("Enter")
    press(sonata, "Hide it")
    expect(sonata.locator(".row", has_text="Now a cloud")).to_have_count(0)
    press(sonata, "Add a note")
    sonata.get_by_label("The sentence", exact=True).fill("Hands up when you hear this.")
    sonata.get_by_label("Place").fill("14")
    press(sonata, "Put it there")
    expect(sonata.locator(".row", has_text="Hands up")).to_contain_text("Editor’s notes")
    credit = sonata.get_by_role("form", name="Credit for Teacher")
    credit.get_by_label("Author").fill("The music department")
    credit.get_by_role("button").click()
    expect(sonata.locator(".credits")).to_contain_text("The music department, “Notes for a lesson")
    sonata.locator('[data-section="2"]').click()
    sonata.get_by_role("button", name="Join to previous").dblclick()
    expect(sonata.locator(".said")).to_contain_text("joined")
    assert len(saved_work(sonata)["movements"][0]["segmentation"]["sections"]) == 2


def test_the_title_and_a_note_of_ones_own_are_reworded(sonata):
    press(sonata, "Correct")
    sonata.get_by_label("The guide’s title").fill("Mozart for Year 9")
    press(sonata, "Change the title")
    expect(sonata.locator("#title")).to_have_text("Mozart for Year 9")
    press(sonata, "Add a note")
    words = sonata.get_by_label("The sentence", exact=True)
    words.fill("Hands up for:")
    expect(sonata.locator("#places")).to_have_text("14 or 14-17")
    sonata.get_by_label("Place").fill("14")
    press(sonata, "Put it there")
    sonata.locator(".sentence", has_text="Hands up").click()
    expect(words).to_have_value("Hands up for:")
    words.fill("Stand up here.")
    press(sonata, "Put it there")
    expect(sonata.locator(".row", has_text="Stand up here.")).to_contain_text("Bar 14")
    sonata.locator(".sentence", has_text="seizes that fanfare").click()
    expect(words).not_to_be_editable()


def test_saved_corrections_are_not_dropped_without_a_question(page):
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    paste(page, SHEET)
    make(page)
    press(page, "Correct")
    page.get_by_label("New name").fill("Lamp verse")
    press(page, "Rename")
    saved_work(page)
    page.evaluate("async () => (await import('./static/keeping.js')).kept('guide')")
    page.reload()
    for _ in range(2):
        press(page, "Sources")
        page.locator("#files").set_input_files(upload("note.txt", NOTE.encode()))
        make(page)
    assert ["will not have your corrections" in question for question in questions] == [True]


def test_the_short_version_prints_on_two_pages_at_most(sonata, tmp_path):
    exported(sonata, "The guide", "short").save_as(tmp_path / "short.html")
    sonata.goto((tmp_path / "short.html").as_uri())
    assert len(pypdfium2.PdfDocument(sonata.pdf(format="A4"))) <= 2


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
    press(sonata, "Undo")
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
    page.locator("#files").set_input_files([upload("<img src=x>.txt", prose), upload("b.txt", prose)])
    paste(page, "| C | F | G | C |\n" * 8)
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


@pytest.mark.parametrize(("width", "height"), [(320, 568), (390, 844), (844, 390)])
def test_on_a_phone_all_is_in_reach(sonata, width, height):
    sonata.set_viewport_size({"width": width, "height": height})
    sonata.get_by_label("Use a recording").set_input_files(silence(60))
    expect(sonata.locator(".tapping")).to_be_visible()
    press(sonata, "Correct")
    seek(sonata, 50)
    sonata.locator(".row").last.scroll_into_view_if_needed()
    for control in (".play", "[data-action=tap]", ".now"):
        expect(sonata.locator(control)).to_be_in_viewport(ratio=1)
    assert sonata.locator(".now").evaluate("now => now.scrollWidth <= now.clientWidth")
    assert sonata.locator(".deck").bounding_box()["height"] < 0.5 * height
    assert sonata.evaluate("document.documentElement.scrollWidth") <= width
