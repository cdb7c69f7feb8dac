"""Bringing a new version of a lesson into a copy that has been worked in."""

import re
from collections import defaultdict
from copy import deepcopy
from itertools import count

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..lessons import grade_id, is_answer
from ..stamps import NOTE, STAMP, hash_of, is_untouched
from .issuing import ISSUE, gist_of
from .matching import Cells, in_original_order, origins, successors
from .report import Changes

TOP = -1  # the place before the lesson's first cell
BOTH_KEPT = (
    "**This cell was corrected after you changed it.** Yours is above, and the corrected one is below. "
    "Keep the one that you want, and delete this note."
)
NEW_BLANK = (
    "**What the answer cell above gives you has changed.** Your answer is as you left it. Bring it into line "
    "with this, and delete this note."
)
NEW_RELEASE = (
    "**The source has changed the cell above, and so have you.** Yours is kept. Take what you want from the "
    "new one, and delete this note. Students never get it."
)


def _note(words: str, quoted: NotebookNode | None = None) -> NotebookNode:
    """A cell is quoted and not inserted, since a second answer cell would undo the first when it ran."""
    if quoted is not None:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", quoted.source)), default=0))
        language = "python" if quoted.cell_type == "code" else ""
        words = f"{words}\n\n{fence}{language}\n{quoted.source}\n{fence}"
    note = new_markdown_cell(words)
    note.metadata[NOTE] = hash_of(note)
    del note["id"]
    return note


def _as_own(cell: NotebookNode, *also_without: str) -> NotebookNode:
    """A cell that is no longer the lesson's, and that its owner may therefore change or delete."""
    cell = deepcopy(cell)
    for key in (STAMP, "deletable", "editable", *also_without):
        cell.metadata.pop(key, None)
    return cell


def _merged_metadata(theirs: NotebookNode, original: NotebookNode, new: NotebookNode) -> dict:
    """The new cell's, but for each key that the owner has set, changed or removed."""
    merged = dict(new.metadata)
    for key in theirs.metadata.keys() | original.metadata.keys():
        if key not in theirs.metadata:
            merged.pop(key, None)
        elif theirs.metadata[key] != original.metadata.get(key):
            merged[key] = theirs.metadata[key]
    return merged | {STAMP: new.metadata[STAMP]}


def _with_unique_ids(cells: list[NotebookNode], lessons_own: list[NotebookNode]) -> list[NotebookNode]:
    """The lesson's ids go by place, so a cell that has left the lesson may hold one that is taken again."""
    ours = {id(cell) for cell in lessons_own}
    in_use, seen = {str(cell.get("id")) for cell in cells}, set()
    unused = (f"own-{number}" for number in count(1) if f"own-{number}" not in in_use)
    for cell in cells:
        if id(cell) not in ours:
            name = str(cell.get("id") or "")
            is_valid = re.fullmatch(r"(?!cell-\d+$)[\w-]{1,64}", name, re.ASCII)
            cell.id = name if is_valid and name not in seen else next(unused)
            seen.add(cell.id)
    return cells


class _Merge:
    """Each cell of the new lesson has a place, and the owner's other cells follow the place before them."""

    def __init__(self, copy: Cells, originals: Cells, lesson: NotebookNode) -> None:
        self.copy, self.originals, self.new = copy, originals, lesson.cells
        self.new_originals = lesson.metadata[ISSUE].originals
        self.is_lecturers = lesson.metadata[ISSUE].solutions
        self.changes = Changes(self.new)
        self.origin = origins(copy, originals)
        texts = {original: copy[place].source for place, original in self.origin.items()}
        self.successor = successors(originals, texts, self.new_originals, self.new)
        self.predecessor = {new: originals[old] for old, new in self.successor.items()}
        self.lessons_own: list[NotebookNode] = []

    def _in_place_of(self, place: int, content: NotebookNode, metadata: dict) -> NotebookNode:
        cell = deepcopy(content)
        cell.update(id=self.new[place].id, metadata=deepcopy(metadata))
        self.lessons_own.append(cell)
        return cell

    def _updated(self, theirs: NotebookNode, place: int) -> list[NotebookNode]:
        """What stands for the cell at `place`, which the copy has as `theirs`."""
        new, original = self.new[place], self.predecessor.get(place)
        metadata = _merged_metadata(theirs, original, new) if original else new.metadata
        is_corrected = not original or original.gist != self.new_originals[place].gist
        is_as_new = gist_of(theirs) == self.new_originals[place].gist
        if is_as_new or is_untouched(theirs):
            cell = self._in_place_of(place, new, metadata)
            was_run = theirs.get("outputs") or theirs.get("execution_count")
            if is_as_new and was_run and not new.get("outputs"):  # a derivation comes with its lines
                cell.update(outputs=theirs.get("outputs", []), execution_count=theirs.get("execution_count"))
            return [cell]
        if not is_corrected:
            return [self._in_place_of(place, theirs, metadata)]
        self.changes.changed_by_both(place)
        if self.is_lecturers:
            note = _note(NEW_RELEASE, new)
            note.metadata.slideshow = {"slide_type": "notes"}
            return [self._in_place_of(place, theirs, metadata), note]
        if is_answer(new):
            return [self._in_place_of(place, theirs, metadata), _note(NEW_BLANK, new)]
        return [_as_own(theirs, "nbgrader"), _note(BOTH_KEPT), self._in_place_of(place, new, new.metadata)]

    def _missing(self, place: int) -> list[NotebookNode]:
        """What was deleted stays so, except that a student gets back an exercise or a corrected cell."""
        new, original = self.new[place], self.predecessor.get(place)
        if original:
            is_corrected = original.gist != self.new_originals[place].gist
            if self.is_lecturers or not (is_corrected or grade_id(new)):
                return []
            self.changes.restored(place)
        return [self._in_place_of(place, new, new.metadata)]

    def _places(self) -> dict[int, int]:
        """The place in the new lesson of each cell of the copy that has one."""
        places = {ours: self.successor[old] for ours, old in self.origin.items() if old in self.successor}
        # An exercise may have been taken out and put back, while the answer stayed in the copy.
        returned = {
            grade_id(cell): place for place, cell in enumerate(self.new) if place not in self.predecessor
        }
        for ours, cell in enumerate(self.copy):
            if ours not in self.origin and is_answer(cell) and grade_id(cell) and grade_id(cell) in returned:
                places[ours] = returned.pop(grade_id(cell))
        return places

    def cells(self) -> list[NotebookNode]:
        self.changes.compare(self.originals, self.new_originals, self.successor)
        places = self._places()
        unmoved = in_original_order({ours: old for ours, old in self.origin.items() if ours in places})
        standing: dict[int, list[NotebookNode]] = {}
        following: dict[int, list[NotebookNode]] = defaultdict(list)
        anchor = TOP
        for ours, cell in enumerate(self.copy):
            if ours in places and (ours in unmoved or ours not in self.origin):
                anchor = places[ours]
                standing[anchor] = self._updated(cell, anchor)
            elif ours in places:
                standing[places[ours]] = []
                following[anchor] += self._updated(cell, places[ours])
            elif ours not in self.origin:
                following[anchor].append(_as_own(cell) if STAMP in cell.metadata else deepcopy(cell))
            elif not is_untouched(cell):
                self.changes.outlived(cell)
                following[anchor].append(_as_own(cell))

        cells, waiting = [], following[TOP]
        for place, new in enumerate(self.new):
            here = standing[place] if place in standing else self._missing(place)
            if is_answer(new) and place not in standing and place in self.predecessor:
                cells += here  # the blank comes first, lest it undo an answer in a cell that took its place
            else:
                cells += waiting + here
                waiting = following[place]
        return _with_unique_ids(cells + waiting, self.lessons_own)


def merge(copy: NotebookNode, originals: Cells, lesson: NotebookNode) -> tuple[NotebookNode, Changes]:
    """`lesson`, with all the work in `copy`. The `originals` describe what `copy` was made from."""
    merging = _Merge(copy.cells, originals, lesson)
    merged = deepcopy(lesson)
    merged.cells = merging.cells()
    merged.metadata.update(copy.metadata | {ISSUE: lesson.metadata[ISSUE]})
    return merged, merging.changes
