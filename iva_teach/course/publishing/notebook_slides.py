"""The slides of a notebook that has no lecture, as its cells' Slide Types set them out."""

from bs4 import Tag

from ..course_file import Course
from ..lessons import gives_answer_away, is_answer, is_check, read_notebook
from ..stripping import is_speakers_note, without_solution_regions
from .executed import Run, is_key_figure, naming, place_of
from .markup import code_block, element, from_markdown, mark_formulas
from .media import embed_files
from .reading import Cell, read_lesson, title_of
from .slide_parts import Slide, blocks_of, course_line, fit_for_slides, open_hidden
from .tex import Macros


def _speakers_notes(run: Run) -> dict[int, list[Tag]]:
    """The blocks of each cell whose Slide Type is Notes, by its number."""
    notes = {}
    for number, cell in enumerate(read_notebook(run.path).cells, start=1):
        cell.metadata["number"] = number
        if is_speakers_note(cell):
            with naming(place_of(cell, run.path)):
                text = without_solution_regions(cell.source, "")
                root = (
                    from_markdown(text) if cell.cell_type == "markdown" else element("div", code_block(text))
                )
                mark_formulas(root, Macros())
                embed_files(root, cell.get("attachments", {}), run.path.parent)
            notes[number] = blocks_of(root)
    return notes


def _add_cell(cell: Cell, slides: list[Slide]) -> None:
    """What is hidden until asked for is open, but never on the slide of its question."""
    fit_for_slides(cell)
    if cell.teaching_code:
        slides[-1].blocks.append(code_block(cell.teaching_code))
    for block in (block for root in cell.content for block in blocks_of(root)):
        if block.name == "details":
            holder = element("div", block)
            summary = open_hidden(block)
            heading = element("h3", *(summary.contents if summary else ["Answer"]), class_="iva-answer")
            slides.append(Slide(cell.place, blocks=[heading, *blocks_of(holder)], flows=True))
        else:
            slides[-1].blocks.append(block)


def notebook_slides(course: Course, run: Run, solutions: bool = False) -> list[Slide]:
    """Pass `solutions` if the run has them."""
    cells, notes = read_lesson(run), _speakers_notes(run)
    slides = [Slide(run.path.name, title_of(cells).extract(), [course_line(course)])]
    begins_slide = True
    for cell, is_private in zip(cells, gives_answer_away([cell.written for cell in cells])):
        written = cell.written
        for number in [number for number in notes if number < written.metadata.get("number", 0)]:
            slides[-1].notes += notes.pop(number)
        slide_type = written.metadata.get("slideshow", {}).get("slide_type")
        is_withheld = is_private and not solutions and not is_answer(written)  # an answer is now a stub
        is_empty = not cell.teaching_code and not any(map(blocks_of, cell.content))
        begins_slide = begins_slide or slide_type in ("slide", "subslide")
        if slide_type == "skip" or is_check(written) or is_withheld or is_empty:
            continue
        if begins_slide or is_key_figure(written):
            slides.append(Slide(cell.place, flows=True))
        _add_cell(cell, slides)
        begins_slide = is_key_figure(written)
    slides[-1].notes += [block for blocks in notes.values() for block in blocks]
    return [slide for slide in slides if slide.blocks]
