"""What a folder remembers.

Its record travels with every copy of it, and so names no path. Where its source lies is noted among the files
of the user who ran `init`, and holds for that one folder. So a copy of a handout leads nowhere.
"""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import Any

from jupyter_core.paths import jupyter_data_dir

from ...saving import whole_file
from .. import lessons

RECORD, RECORD_FORMAT = ".iva-teach.json", 2
#: Format 1 holds only `files`. These are the digests of that table in each edition of our own course.
OUR_PLAIN_RECORDS = ("6665bafb1968ee9d", "8fa9187efe16f999", "9bd50299fccb5f03")  # 0.1.0 to 0.3.0
OUR_COLAB_RECORDS = ("618226404d305824",)


@dataclass(frozen=True)
class Record:
    """`files` holds the hash of each file as last handed out, and `lessons` is None if all are wanted.

    A folder that holds the whole of our course needs no note of its source. Any other has a `token`, which
    names that note.
    """

    files: dict[str, str] = field(default_factory=dict)
    lessons: list[str] | None = None
    colab: bool = False
    solutions: bool = False
    is_all_of_ours: bool = False
    token: str = ""


def our_course() -> Path:
    return lessons.LESSONS.resolve()


def digest(value: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def write_if_changed(path: Path, content: bytes) -> None:
    """All or nothing, so that a full disk leaves no half a lesson to be taken for a student's work."""
    if not path.is_file() or path.read_bytes() != content:
        with whole_file(path, overwrite=True) as partial:
            partial.write_bytes(content)


def _from_format_1(files: dict[str, str]) -> Record:
    found = digest(files)
    colab = found in OUR_COLAB_RECORDS
    return Record(files, colab=colab, is_all_of_ours=colab or found in OUR_PLAIN_RECORDS)


def _is_well_formed(record: Record) -> bool:
    names = [] if record.lessons is None else record.lessons
    if not isinstance(record.files, dict) or not isinstance(names, list):
        return False
    return all(isinstance(text, str) for text in (record.token, *names, *record.files.values()))


def read_record(folder: Path) -> Record | None:
    """A record that is lost, damaged or of an unknown format vouches for nothing."""
    try:
        table = dict(json.loads((folder / RECORD).read_text(encoding="utf-8-sig")))
        saved_format = table.pop("format")
        record = _from_format_1(**table) if saved_format == 1 else Record(**table)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return record if saved_format in (1, RECORD_FORMAT) and _is_well_formed(record) else None


def new_token() -> str:
    return token_hex(16)


def _note_of(record: Record) -> Path:
    return Path(jupyter_data_dir(), "iva_teach", f"{digest(record.token)}.json")


def _identity(folder: Path) -> list[int]:
    """What a folder keeps when it is renamed or moved, and no copy of it has."""
    status = (folder / RECORD).stat()
    return [status.st_ino, status.st_mtime_ns]


def remembered_source(folder: Path, record: Record) -> Path | None:
    """The source that this user gave for this very folder."""
    try:
        note = json.loads(_note_of(record).read_text(encoding="utf-8"))
        if note["folder"] == str(folder.resolve()) or note["identity"] == _identity(folder):
            return Path(note["source"]) if note["source"] else our_course()
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return None


def _write_note(folder: Path, record: Record, source: Path) -> None:
    if record.token:
        note = {
            "folder": str(folder.resolve()),
            "identity": _identity(folder) if (folder / RECORD).exists() else None,
            "source": "" if source == our_course() else str(source),  # a new install moves ours
        }
        _note_of(record).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_if_changed(_note_of(record), json.dumps(note, indent=1).encode())


def write_record(folder: Path, record: Record, source: Path) -> None:
    """The note comes first, so that no record is without one, and again to take the new record's identity."""
    _write_note(folder, record, source)
    table = {"format": RECORD_FORMAT, **asdict(record)}
    write_if_changed(folder / RECORD, json.dumps(table, indent=1, sort_keys=True).encode())
    _write_note(folder, record, source)
