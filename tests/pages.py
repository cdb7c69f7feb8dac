"""Drive the site and the slides, opened from disk with no network.

    python tests/pages.py OUT iva-site/notebooks/04_*.html 04_shape_of_speech.slides.html

prints each page's faults, what it loads and its slowest key, and leaves pictures of each deck in OUT.
"""

import re
import sys
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from browser import RAW_LATEX, TIME_NEXT_PICTURE, chromium, unfold_all
from bs4 import BeautifulSoup
from decks import deck_faults
from PIL import Image

from iva_teach.course.course_file import read_course
from iva_teach.course.publishing.executed import run_lesson
from iva_teach.course.publishing.handout import handout
from iva_teach.course.publishing.notebook_slides import notebook_slides
from iva_teach.course.publishing.notes import book
from iva_teach.course.publishing.slides import deck
from iva_teach.course.publishing.website import write_site

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
RAW_ON_PAPER = re.compile(r".{0,30}(?:\\[a-zA-Z]{2,}|\$\$|«|\{=typst\}|</?details|\]\([\w.]+\.ipynb).{0,30}")
PICTURE = "box => box.querySelector('img').decode().then(() => box.querySelector('img').src)"
GO_TO_SLIDE = "node => window.Reveal?.slide(Reveal.getIndices(node.closest('section')).h)"
HAS_SOUND = """player => new Promise(resolve => {
    player.onloadedmetadata = () => resolve(player.duration > 0);
    player.onerror = () => resolve(false);
    setTimeout(() => resolve(player.duration > 0), 30000);
    player.load();
})"""
#: Formulas that reach past the screen, with no notice under them that there is more.
CUT_UNMARKED = """() => [...document.querySelectorAll('main mjx-container > svg')].filter(formula => {
    const box = formula.closest(
        'div.math, .iva-displayed, .iva-long, .iva-formula, .iva-value, .iva-why, .iva-heading');
    const edge = Math.min(innerWidth, box?.getBoundingClientRect().right ?? Infinity);
    return formula.checkVisibility({visibilityProperty: true}) && !formula.closest('.iva-cut')
        && formula.getBoundingClientRect().right > edge + 3;
}).length"""
BARS_OVER_NOTHING = """() => [...document.querySelectorAll('.iva-cell')].filter(cell => {
    const [bar, ...outputs] = cell.children;
    const isSeen = output => output.textContent.trim() || output.querySelector('img, svg, audio, video');
    return bar?.textContent.startsWith('Show the code') && !outputs.some(isSeen);
}).length"""


class Opened:
    """A page, with the `faults` and the files `loaded` so far. Any request to the network is a fault."""

    def __init__(self, browser, path, **options):
        self.page = browser.new_page(**{"viewport": LAPTOP, **options})
        self.name, self.faults, self.loaded = path.name, [], []
        self.page.set_default_timeout(120_000)
        self.page.route(re.compile("^https?:"), lambda route: route.abort())
        self.page.on("request", lambda request: self.loaded.append(request.url))
        self.page.on("requestfailed", self._failed)
        self.page.on("pageerror", lambda error: self.faults.append(f"script: {error}"))
        self.page.goto(path.resolve().as_uri())
        self.page.evaluate("window.MathJax?.startup?.promise?.then(() => 0)")
        self.is_deck = bool(self.page.locator(".reveal").count())
        self.content = self.page.locator(".reveal.ready .slides" if self.is_deck else "main")
        self.content.wait_for()

    def _failed(self, request):
        if not request.url.startswith("data:") and "ABORTED" not in request.failure:  # a picture passed over
            self.faults.append(f"not loaded: {request.url[:200]}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()

    def own_bytes(self):
        """The size of all that has been loaded, less the files that all pages share."""
        paths = {Path(url2pathname(urlsplit(url).path)) for url in self.loaded if url.startswith("file:")}
        return sum(path.stat().st_size for path in paths if "_static" not in path.parts)


def text_faults(opened):
    faults = [f"unrendered: {raw}" for raw in opened.content.evaluate(RAW_LATEX)]
    return faults + ["a docstring is misread"] * opened.page.locator(".problematic").count()


def lesson_faults(page):
    faults = ["a Show the code bar is over nothing"] * page.evaluate(BARS_OVER_NOTHING)
    outputs = page.locator(".iva-output", has_text="out of reach")
    return faults + ["it says that something is out of reach"] * outputs.count()


def sound_faults(page):
    players = page.locator("audio").all()
    return ["a player has no sound" for player in players if not player.evaluate(HAS_SOUND)]


def widget_faults(page):
    """Move each control to both ends by keyboard, and press Listen at the opening setting."""
    faults = []
    for number, box in enumerate(page.locator(".iva-frames").all(), start=1):
        box.evaluate(GO_TO_SLIDE)
        for label in box.locator("label").all():
            field, pictures = label.locator("input, select"), []
            home = field.input_value()
            for key in ("Home", "End"):
                field.press(key)
                pictures.append(box.evaluate(PICTURE))
            if pictures[0] == pictures[1]:
                faults.append(
                    f"widget {number}, {label.locator('span').inner_text()}: one picture at both ends"
                )
            field.fill(home) if label.locator("input").count() else field.select_option(home)
        if (listen := box.locator("button[name=listen]")).count():
            if not listen.inner_text().startswith("Listen to "):
                faults.append(f"widget {number}: Listen does not say what it plays")
            listen.click()
            players = box.locator("audio").all()
            if not players or not all(player.evaluate(HAS_SOUND) for player in players):
                faults.append(f"widget {number}: Listen gives no sound")
    return faults


def phone_faults(page):
    page.set_viewport_size(PHONE)
    unfold_all(page)
    page.wait_for_timeout(300)
    faults = ["a formula is cut with no notice"] * page.evaluate(CUT_UNMARKED)
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("it scrolls sideways on a phone")
    return faults


def page_faults(browser, path, pictures=None, plays=True):
    """What is wrong with a page of the site or a deck, and if it `plays`, with its widgets and sounds."""
    with Opened(browser, path) as opened:
        faults = []
        if not opened.is_deck and opened.own_bytes() > 1.5e6:
            faults.append(f"it loads {opened.own_bytes() / 1e6:.1f} MB")
        if opened.is_deck and path.stat().st_size > 25e6:
            faults.append(f"it is {path.stat().st_size / 1e6:.0f} MB")
        faults += text_faults(opened) + lesson_faults(opened.page)
        if plays:
            faults += sound_faults(opened.page) + widget_faults(opened.page)
        faults += deck_faults(opened.page, pictures) if opened.is_deck else phone_faults(opened.page)
        return [f"{path.name}: {fault}" for fault in opened.faults + faults]


def publish(lesson, folder, paper=False):
    """Run a lesson once, and write its page, its deck and perhaps two PDFs. Returns their paths."""
    course, run = read_course(lesson.parent), run_lesson(lesson, screen=True, paper=paper)
    paths = {"site": folder / f"site/notebooks/{lesson.stem}.html", "deck": folder / "deck.html"}
    write_site(folder / "site", course, [run])
    slides = notebook_slides(course, run)
    paths["deck"].write_text(deck(course, slides), encoding="utf-8")
    if paper:
        paths["notes"] = folder / "notes.pdf"
        paths["notes"].write_bytes(book(course, [run]))
        paths["handout"] = folder / "handout.pdf"
        paths["handout"].write_bytes(handout(course, slides))
    return paths


def site_pages(site):
    return [path for path in sorted(site.resolve().rglob("*.html")) if "_static" not in path.parts]


def dead_links(site):
    soups = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site_pages(site)}
    anchors = {path: {"", *(tag["id"] for tag in soup.select("[id]"))} for path, soup in soups.items()}
    for path, soup in soups.items():
        for link in (urlsplit(tag["href"]) for tag in soup.select("a[href]")):
            target = (path.parent / url2pathname(link.path)).resolve() if link.path else path
            is_there = target.is_file() and unquote(link.fragment) in anchors.get(target, {""})
            if not link.scheme and not is_there:
                yield f"{path.name}: dead link to {link.geturl()}"


def paper_faults(page):
    """What is left raw on a page of a PDF, and text that begins right of its type area or below the page."""
    beyond, margin = [], 50 if page.mediabox.width < page.mediabox.height else 36

    def look(piece, outer, inner, *_):
        x, y = inner[4] * outer[0] + outer[4], inner[5] * outer[3] + outer[5]
        if piece.strip() and (x > page.mediabox.width - margin or y < 0):
            beyond.append(piece)

    words = " ".join(page.extract_text(visitor_text=look).split())
    return RAW_ON_PAPER.findall(words) + beyond


def contrast(locator):
    """WCAG's ratio between the lightest and the darkest pixel of an element."""
    darkest, lightest = Image.open(BytesIO(locator.screenshot())).convert("L").getextrema()
    return ((lightest / 255) ** 2.2 + 0.05) / ((darkest / 255) ** 2.2 + 0.05)


def key_times(page):
    """Milliseconds from a key to the new picture, for up to ten steps along each slider."""
    times = []
    for box in page.locator(".iva-frames").all():
        box.evaluate(GO_TO_SLIDE)
        for field in box.locator("input").all():
            field.press("Home")
            for _ in range(min(10, int(field.get_attribute("max")))):
                before = box.evaluate(PICTURE)
                box.evaluate(TIME_NEXT_PICTURE)
                page.keyboard.press("ArrowRight")
                if box.evaluate(PICTURE) != before:
                    times.append(page.evaluate("window.answered"))
    return times


def save_sheets(pictures, stem):
    """The slides at half size, twelve to a picture."""
    for first in range(0, len(pictures), 12):
        sheet = Image.new("RGB", (3 * 644, 4 * 364), "grey")
        for place, picture in enumerate(pictures[first : first + 12]):
            sheet.paste(picture.resize((640, 360)), (place % 3 * 644, place // 3 * 364))
        sheet.save(f"{stem}-{first + 1:03}.png")


def main(out, *paths):
    Path(out).mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        for path in map(Path, paths):
            pictures = []
            faults = page_faults(browser, path, pictures)
            save_sheets(pictures, Path(out, path.stem))
            with Opened(browser, path) as opened:
                size, times = opened.own_bytes(), sorted(key_times(opened.page)) or [0]
            keys = f"a key takes {times[len(times) // 2]:.0f} ms, at most {times[-1]:.0f}"
            print(f"{path.name}: {size / 1e6:.2f} MB; {keys}", *faults, sep="\n  ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
