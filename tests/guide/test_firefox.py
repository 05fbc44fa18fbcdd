"""The page in Debian's Firefox, which Playwright cannot drive."""

import pytest
from needs import program
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

SHEET = "[Verse]\nC      G\nA lamp in the hall\n\n[Chorus]\nF    G\nRow me home\n"


@pytest.fixture
def firefox(server):
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.binary_location, options.unhandled_prompt_behavior = program("firefox-esr"), "accept"
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.get(server.http)
        yield driver


def test_a_guide_is_made_corrected_played_and_kept(firefox):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def eventually(selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        WebDriverWait(firefox, 30).until(lambda _: text in firefox.execute_script(script, selector), find("main").text)

    find("#pasted").send_keys(SHEET)
    find("#add-pasted").click()
    find("#pasted").send_keys("The first verse is only a whisper. The chorus brings in the drums.")
    find("#make").click()
    eventually(".chapter:last-of-type", "the drums")
    find("#edit").click()
    find('[data-section="1"]').click()
    find("[name=label]").send_keys("Hook in F", webdriver.Keys.ENTER)
    eventually("pre", "[Hook in F]")
    find(".play").click()
    eventually(".play", "Pause")
    firefox.execute_async_script("import('/static/keeping.js').then(({ kept }) => kept('guide')).then(arguments[0])")
    firefox.refresh()
    eventually(".chapter:last-of-type h2", "Hook in F")
    for size in ((500, 844), (844, 390)):
        firefox.set_window_size(*size)
        assert firefox.execute_script("return document.documentElement.scrollWidth <= innerWidth")
        assert find(".section").size["height"] > 20
