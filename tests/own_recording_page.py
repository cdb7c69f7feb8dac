"""Lesson 17's panel on a site of its own, driven as a student would."""

import re

import nbformat
import soundfile
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pages import LAPTOP

from iva_teach.course.course_file import read_course
from iva_teach.course.publishing.executed import run_lesson
from iva_teach.course.publishing.website import write_site


def write_panel_site(folder, pyodide):
    """The page of a course whose one lesson has only the panel."""
    (folder / "course").mkdir(parents=True)
    cells = [
        new_markdown_cell("# Your recording"),
        new_code_cell("from iva_teach.views import lesson17\nlesson17.RecordingPanel()"),
    ]
    nbformat.write(new_notebook(cells=cells), lesson := folder / "course/01_panel.ipynb")
    write_site(
        folder / "site", read_course(lesson.parent), [run_lesson(lesson, screen=True)], pyodide=pyodide
    )
    return folder / "site/notebooks/01_panel.html"


class Panel:
    """`requests` has the method and address of all that it asks of a network. Only `pyodide` answers."""

    def __init__(self, browser, path, pyodide, **options):
        self.page = browser.new_page(**{"viewport": LAPTOP, **options})
        self.requests, self.errors = [], []
        self.page.set_default_timeout(120_000)
        self.page.route(re.compile(f"^(?!{re.escape(pyodide)})https?:"), lambda route: route.abort())
        self.page.on("request", self._asked)
        self.page.on("pageerror", self.errors.append)
        self.page.goto(path.as_uri())
        self.box = self.page.locator(".iva-own-recording")

    def _asked(self, request):
        if not request.url.startswith(("file:", "blob:", "data:")):
            self.requests.append((request.method, request.url))

    def press(self, words):
        self.box.get_by_role("button", name=words, exact=True).click()

    def choose(self, *paths, button="Choose a recording…"):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(paths)

    def outcome(self):
        """The state of each notice, and all the words under the settings, once the work has ended."""
        self.box.locator(".iva-verdict").first.wait_for()
        states = [notice.get_attribute("data-state") for notice in self.box.locator(".iva-verdict").all()]
        return states, self.box.get_by_role("status").inner_text()

    def downloads(self):
        """The samples and the rate of each file, by its name."""
        files = {}
        for link in self.box.get_by_role("link").all():
            with self.page.expect_download() as download:
                link.click()
            files[download.value.suggested_filename] = soundfile.read(download.value.path())
        return files
