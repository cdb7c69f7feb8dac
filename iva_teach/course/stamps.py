"""A cell is handed out with the hash of its source. While it matches that, it is not the student's work."""

from hashlib import sha256

from nbformat import NotebookNode

STAMP, NOTE = "iva_teach_stamp", "iva_teach_note"  # keys of the cell's metadata


def hash_of(cell: NotebookNode) -> str:
    text = f"{cell.cell_type}\n{cell.source.rstrip()}"
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def stamp(cell: NotebookNode) -> None:
    cell.metadata[STAMP] = hash_of(cell)


def is_untouched(cell: NotebookNode) -> bool:
    return cell.metadata.get(STAMP) == hash_of(cell)


def is_inits_note(cell: NotebookNode) -> bool:
    """Whether an update put it there, to explain the cell beside it."""
    return cell.metadata.get(NOTE) == hash_of(cell)
