"""Answer exercises in a page of the site, as a student does."""

from iva_teach.course.course_file import read_course
from iva_teach.course.lessons import find_lessons
from iva_teach.course.publishing.executed import Run, read_for_publishing
from iva_teach.course.publishing.website import write_site


def write_unrun_site(folder, pyodide, source=None):
    """A site whose lessons have no outputs, which its exercises do not need."""
    runs = [Run(path, read_for_publishing(path)) for path in find_lessons(source)]
    write_site(folder, read_course(source), runs, pyodide=pyodide.url)
    return folder


class Box:
    """An exercise on a page."""

    def __init__(self, page, name):
        self.whole = page.locator(f'.iva-exercise[id="{name}"]')
        self.editor = self.whole.locator("textarea")
        self.verdict = self.whole.locator(".iva-verdict")
        self.printed = self.whole.locator(".iva-printed")

    def press(self, words):
        self.whole.get_by_role("button", name=words, exact=True).click()

    def check(self, answer=None):
        """Type `answer` and press Check. Returns the verdict's state."""
        if answer is not None:
            self.editor.fill(answer)
        self.whole.locator(".iva-main").click()
        self.verdict.locator("p").wait_for()
        return self.verdict.get_attribute("data-state")


def open_page(context, address):
    page = context.new_page()
    page.set_default_timeout(120_000)
    page.goto(address if isinstance(address, str) else address.resolve().as_uri())
    return page


def download(page, folder):
    with page.expect_download() as arriving:
        page.get_by_role("button", name="Download as a notebook").click()
    arriving.value.save_as(path := folder / arriving.value.suggested_filename)
    return path


def bring_in(page, path):
    """Open a notebook in the page. Returns what the page says of it."""
    status = page.locator("#your-answers [role=status]")
    status.evaluate("status => status.textContent = ''")
    page.locator("#your-answers input").set_input_files(path)
    status.get_by_text(".").wait_for()
    return status.inner_text()
