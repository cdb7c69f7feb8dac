"""Which cell is which, between a student's copy, the lesson that it was made from, and the new lesson.

Cells are named by their places in these three lists.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher

from nbformat import NotebookNode

from ..lessons import grade_id, is_answer
from ..stamps import STAMP, is_untouched

Cells = Sequence[NotebookNode]


def _places_by_key(keys: Iterable[tuple[int, str]]) -> defaultdict[str, list[int]]:
    places = defaultdict(list)
    for place, key in keys:
        places[key].append(place)
    return places


def _by_origin(cells: Cells) -> defaultdict[str, list[int]]:
    return _places_by_key(enumerate(grade_id(cell) or str(cell.metadata.get(STAMP)) for cell in cells))


def origins(copy: Cells, originals: Cells) -> dict[int, int]:
    """The original of each cell of `copy` that has one. Of a cell and its duplicates, only one has."""
    found, candidates = {}, _by_origin(copy)

    def is_unlikely(place: int) -> bool:
        """Of several answers the one with work in it counts, and of any other cell the untouched one."""
        return is_untouched(copy[place]) == is_answer(copy[place])

    for key, places in _by_origin(originals).items():
        by_id = {originals[place].id: place for place in places}
        for place in candidates[key]:  # Jupyter gives a duplicate a new id
            if copy[place].get("id") in by_id:
                found[place] = by_id.pop(copy[place].id)
        others = sorted((place for place in candidates[key] if place not in found), key=is_unlikely)
        found.update(zip(sorted(others[: len(by_id)]), by_id.values()))
    return found


def _corrections(old: Mapping[int, tuple[str, str]], new: Mapping[int, tuple[str, str]]) -> dict[int, int]:
    """Pair the cells of a rewritten passage, each given as its type and text, by their shared words."""
    words = {place: set(text.split()) for place, (_, text) in new.items()}
    ranked = []
    for before, (cell_type, text) in old.items():
        ours = set(text.split())
        for after, theirs in words.items():
            if new[after][0] == cell_type:
                ranked.append((-len(ours & theirs) / max(len(ours | theirs), 1), before, after))
    pairs: dict[int, int] = {}
    for _, before, after in sorted(ranked):
        if before not in pairs and words.pop(after, None) is not None:
            pairs[before] = after
    return pairs


def successors(
    originals: Cells, texts: Mapping[int, str], new_originals: Cells, new: Cells
) -> dict[int, int]:
    """What became of each original that is still in the lesson. `texts` has those that the copy holds."""
    old_keys, new_keys = (
        [grade_id(cell) or cell.gist for cell in cells] for cells in (originals, new_originals)
    )
    passages = SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes()
    found: dict[int, int] = {}
    for kind, start, end, new_start, new_end in passages:
        if kind == "equal":
            found.update(zip(range(start, end), range(new_start, new_end)))

    taken = set(found.values())
    elsewhere = _places_by_key((place, key) for place, key in enumerate(new_keys) if place not in taken)
    for place, key in enumerate(old_keys):
        if place not in found and elsewhere[key]:
            found[place] = elsewhere[key].pop(0)

    taken = set(found.values())
    for _, start, end, new_start, new_end in passages:
        before = [
            place for place in range(start, end) if place not in found and not grade_id(originals[place])
        ]
        after = [
            place for place in range(new_start, new_end) if place not in taken and not grade_id(new[place])
        ]
        found |= _corrections(
            {place: (originals[place].cell_type, texts.get(place, "")) for place in before},
            {place: (new[place].cell_type, new[place].source) for place in after},
        )
    return found


def in_original_order(origin: Mapping[int, int]) -> set[int]:
    """The cells of the copy that its owner has not moved."""
    places = sorted(origin)
    order = [origin[place] for place in places]
    runs = SequenceMatcher(None, order, sorted(order), autojunk=False).get_matching_blocks()
    return {place for run in runs for place in places[run.a : run.a + run.size]}
