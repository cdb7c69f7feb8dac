"""A lecture's slides: its own words, and what it takes from lessons that have been run."""

from pathlib import Path

from bs4 import Tag
from nbformat import NotebookNode

from ..course_file import Course
from ..lectures import Lecture, Taking, Text, WrittenSlide
from ..questions import LETTERS, Question
from ..running import in_parallel
from .executed import Run, naming, read_for_publishing, run_lesson
from .markup import element, formulas_in, from_markdown, mark_formulas
from .media import embed_files
from .reading import Cell, read_lesson
from .slide_parts import FRAGMENT, Slide, blocks_of, course_line, fit_for_slides, free_pictures, unlink
from .taking import Excerpt, Names, take
from .tex import Macros


def look_up_all(lecture: Lecture) -> dict[Taking, Excerpt | Question]:
    names, found = Names(lecture.lesson), {}
    for part in (part for slide in lecture.slides for part in slide.parts):
        if isinstance(part, Taking):
            with naming(part.place):
                found[part] = names.look_up(part.inside)
    return found


def _cells(lesson: Path, run: Run | None, numbers: set[int]) -> dict[int, Cell]:
    """The cells with these numbers. No other output is read, and without a `run` there is none."""
    cells = read_for_publishing(lesson).cells
    if run:
        ran = {cell.metadata["number"]: cell for cell in run.notebook.cells if cell.cell_type == "code"}
        taken = {number: ran[number] for number in numbers if number in ran}
        cells = [taken.get(cell.metadata["number"], cell) for cell in cells]
    read = read_lesson(Run(lesson, NotebookNode(cells=cells)))
    found = {cell.written.metadata.get("number"): cell for cell in read}
    for number in numbers & set(found):
        fit_for_slides(found[number])
    return found


class _Setter:
    """Sets one lecture. With no `runs` it passes over code cells, and finds every other mistake."""

    def __init__(self, lecture: Lecture, runs: dict[Path, Run]) -> None:
        self.lecture, self.runs, self.macros = lecture, runs, Macros()
        self.found = look_up_all(lecture)
        self.excerpts = [each for each in self.found.values() if isinstance(each, Excerpt)]
        numbers = _numbers(self.excerpts)
        self.cells = {lesson: _cells(lesson, runs.get(lesson), numbers[lesson]) for lesson in numbers}

    def slide(self, written: WrittenSlide) -> Slide:
        slide = Slide(written.heading.place, self._text(written.heading)[0], minute=written.minute)
        if written.notes:
            slide.notes += self._text(written.notes)
        for part in written.parts:
            blocks = self._text(part) if isinstance(part, Text) else self._taken(part, slide)
            for block in blocks:
                _add(block, slide)
        return slide

    def _markdown(self, markdown: str, folder: Path) -> list[Tag]:
        root = from_markdown(markdown)
        mark_formulas(root, self.macros)
        embed_files(root, {}, folder)
        free_pictures(root)
        unlink(root)
        return blocks_of(root)

    def _text(self, text: Text) -> list[Tag]:
        with naming(text.place):
            return self._markdown(text.markdown, self.lecture.path.parent)

    def _taken(self, taking: Taking, slide: Slide) -> list[Tag]:
        found = self.found[taking]
        with naming(taking.place):
            if isinstance(found, Question):
                return [self._vote(found, slide)]
            if found.is_code and found.lesson not in self.runs:
                return []
            if found.number not in self.cells[found.lesson]:
                raise ValueError(f"The tags of cell {found.number} of {found.lesson.name} remove it.")
            return take(found, self.cells[found.lesson][found.number])

    def _vote(self, question: Question, slide: Slide) -> Tag:
        """The slide's notes gain each option's feedback."""
        folder = self.lecture.lesson.parent / "questions"
        options, feedback = element("ol"), element("dl", class_="iva-feedback")
        for letter, option in zip(LETTERS.upper(), question.options):
            item = element("li", element("b", letter), element("div", *self._markdown(option.text, folder)))
            if option.is_right:
                item["class"] = f"iva-right {FRAGMENT}"
            options.append(item)
            feedback.append(element("dt", f"{letter} ✓" if option.is_right else letter))
            feedback.append(element("dd", *self._markdown(option.feedback, folder)))
        slide.notes.append(feedback)
        return element("div", *self._markdown(question.stem, folder), options, class_="iva-vote")


def _add(block: Tag, slide: Slide) -> None:
    """Players that follow each other share a row, and a formula that stands alone is centred."""
    if block.name == "p" and len(block.contents) == 1 and block.contents == formulas_in(block):
        block["class"] = "iva-formula-alone"
        block["align"] = "center"
    if slide.blocks and all(each.css.match(".iva-sounds") for each in (slide.blocks[-1], block)):
        slide.blocks[-1].extend(blocks_of(block))
    else:
        slide.blocks.append(block)


def _numbers(excerpts: list[Excerpt]) -> dict[Path, set[int]]:
    numbers: dict[Path, set[int]] = {}
    for excerpt in excerpts:
        numbers.setdefault(excerpt.lesson, set()).add(excerpt.number)
    return numbers


def cells_to_run(lecture: Lecture) -> dict[Path, set[int]]:
    """The numbers of the code cells that a lecture takes. Any mistake that needs no run is refused here."""
    setter = _Setter(lecture, {})
    for written in lecture.slides:
        setter.slide(written)
    return _numbers([excerpt for excerpt in setter.excerpts if excerpt.is_code])


def run_for_lecture(lecture: Lecture, screen: bool = True) -> list[Run]:
    """Run each lesson as far as the lecture needs it."""
    wanted = cells_to_run(lecture)
    return in_parallel(lambda lesson: run_lesson(lesson, screen=screen, only=wanted[lesson]), list(wanted))


def lecture_slides(course: Course, lecture: Lecture, runs: list[Run]) -> list[Slide]:
    """`runs` must include every lesson from which the lecture takes a code cell."""
    setter = _Setter(lecture, {run.path: run for run in runs})
    slides = list(map(setter.slide, lecture.slides))
    if slides[0].is_title_slide:
        slides[0].blocks.insert(0, course_line(course))
    return slides
