"""On paper, what is hidden until asked for goes to the chapter's end, and so do a prediction's panels."""

from pathlib import Path

from bs4 import Tag

from .markup import FIGURE, element, opens_with, take_summary
from .paper import WITH_NEXT
from .reading import Cell

PREDICT = "Predict."
POINTER = "iva-pointer"  # the class of "See answer 1"


def _hide_predictions_panels(cells: list[Cell]) -> None:
    """They are those of the code cells that follow the question. What unseen code prints goes too."""
    is_predicting = False
    for cell in cells:
        for root in cell.content:
            if cell.written.cell_type == "markdown":
                is_predicting = any(opens_with(paragraph, PREDICT) for paragraph in root.select("p"))
            elif is_predicting:
                printed = [] if cell.teaching_code else root.select(":scope > pre")
                for result in (*root.select(":scope > .iva-panels"), *printed):
                    result.wrap(element("details"))


def _runs_of_hidden_blocks(cells: list[Cell]) -> list[list[tuple[Cell, Tag]]]:
    runs: list[list[tuple[Cell, Tag]]] = [[]]
    for cell in cells:
        if cell.teaching_code:
            runs.append([])
        for block in (block for root in cell.content for block in root.find_all(True, recursive=False)):
            if block.name == "details":
                runs[-1].append((cell, block))
            else:
                runs.append([])
    return [run for run in runs if run]


def _reference(words: str, label: str, other: str) -> list[Tag]:
    """`words`, and then the page of the label `other`."""
    return [element("span", words, **{"iva-label": label}), element("span", **{"iva-page-of": other})]


def _moved(run: list[tuple[Cell, Tag]], number: int, chapter: str) -> list[Cell]:
    """One answer, with its words before its panels. A pointer to it is left in its place."""
    asked, answered = f"{chapter}-asked-{number}", f"{chapter}-answered-{number}"
    has_figure = any(block.select(f".iva-panels, .{FIGURE}") for _, block in run)
    words = f"See answer {number}, with the figure, on " if has_figure else f"See answer {number}, on "
    pointer = element("i", *_reference(words, asked, answered), ".")
    run[0][1].insert_before(element("p", pointer, class_=POINTER))
    cells = []
    for cell, block in sorted(run, key=lambda pair: bool(pair[1].select(".iva-panels"))):
        if summary := take_summary(block):
            block.insert(0, element("p", element("b", *summary.contents), **{WITH_NEXT: ""}))
        cells.append(Cell(cell.written, cell.place, "", "", [element("div", block)]))
    cells[0].content[0].insert(0, element("h3", *_reference(f"Answer {number}, from ", answered, asked)))
    return cells


def with_answers_at_end(cells: list[Cell], chapter: str, lesson: Path) -> list[Cell]:
    """Hidden blocks that follow each other are one answer. `chapter` sets its labels apart from others'."""
    _hide_predictions_panels(cells)
    runs = _runs_of_hidden_blocks(cells)
    answers = [cell for number, run in enumerate(runs, start=1) for cell in _moved(run, number, chapter)]
    heading = [Cell.of_ours(element("div", element("h2", "Answers")), lesson)] if answers else []
    return [*cells, *heading, *answers]
