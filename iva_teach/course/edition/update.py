"""Writing a folder's files. Each is replaced all at once, and only after any work in it is in `earlier/`."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import count
from pathlib import Path

from nbformat import NotebookNode

from ...saving import claim_folder, whole_file
from ..lessons import read_whole
from .issuing import ISSUE, as_saved, issue_of
from .merge import merge
from .plan import Request, choose_edition, choose_source, lessons_to_issue
from .record import Record, our_course, read_record, write_if_changed, write_record
from .source import hash_of_file, open_source
from .unstamped import has_stamps, inferred_originals, stamp_all_but_the_work, with_revised_answers

EARLIER = "earlier"
IF_OPEN = (
    "If an updated lesson is open in JupyterLab, choose File > Reload Notebook from Disk. If you have "
    "unsaved work in it, save that first (choose Overwrite), and run this command again."
)


def _copy(source: Path, path: Path) -> None:
    with whole_file(path, overwrite=True) as partial:
        shutil.copyfile(source, partial)


class _Folder:
    """A folder that is being updated. Its methods return what to tell its owner."""

    def __init__(self, path: Path, record: Record, origin: Path) -> None:
        self.path, self.record, self.origin = path, record, origin
        self.has_merged = False

    def is_untouched(self, name: str) -> bool:
        return hash_of_file(self.path / name) == self.record.files.get(name)

    def _was_deleted_for_good(self, name: str) -> bool:
        """A student deletes a lesson to start it again, and a lecturer to drop it."""
        return self.record.solutions and name in self.record.files

    def _keep(self, name: str) -> str:
        """Copy a file to a new name in `earlier/`, unless an interrupted run did. Returns that name."""
        path, first = self.path / name, Path(EARLIER, name)
        for number in count(1):
            kept = first.with_stem(f"{first.stem}.{number}")
            if not (self.path / kept).exists():
                _copy(path, self.path / kept)
            if (self.path / kept).is_file() and hash_of_file(self.path / kept) == hash_of_file(path):
                break
        return kept.as_posix()

    def update_file(self, name: str, new: Path, new_hash: str) -> list[str]:
        path = self.path / name
        if not path.exists():
            if self._was_deleted_for_good(name):
                return []
            _copy(new, path)
            return [f"Wrote {name}"]
        if new_hash in (self.record.files.get(name), hash_of_file(path)):
            return []
        if self.is_untouched(name):
            _copy(new, path)
            return [f"Updated {name}"]
        if self.record.solutions:
            theirs = f"the one in {self.origin}" if self.origin.is_file() else new  # unzipped only for now
            return [f"Kept your {name}. The source's has changed too: compare yours with {theirs}"]
        kept = self._keep(name)
        _copy(new, path)
        return [f"Updated {name}. You had changed it, and yours is now {kept}"]

    def update_lesson(self, name: str, lesson: NotebookNode, new_hash: str) -> list[str]:
        path = self.path / name
        if not path.exists():
            if self._was_deleted_for_good(name):
                return []
            write_if_changed(path, as_saved(lesson))
            return [f"Wrote {name}"]
        try:
            copy = read_whole(path)
        except ValueError:
            kept = self._keep(name)
            write_if_changed(path, as_saved(lesson))
            return [f"Wrote {name} afresh, since yours could not be read as a notebook. Yours is now {kept}"]
        issue = issue_of(copy)
        if issue and issue.version == lesson.metadata[ISSUE].version:
            return []
        if self.record.solutions and not has_stamps(copy):
            is_news = new_hash != self.record.files.get(name)
            return [f"Kept your own {name}, though the source has a lesson of that name."] if is_news else []
        return self._merge_into(name, copy, lesson)

    def _merge_into(self, name: str, copy: NotebookNode, lesson: NotebookNode) -> list[str]:
        path, issue, was_stamped = self.path / name, issue_of(copy), has_stamps(copy)
        remarks = [] if was_stamped else with_revised_answers(copy, path, lesson)
        is_untouched = self.is_untouched(name) and not remarks
        if not was_stamped:
            stamp_all_but_the_work(copy, lesson)
        originals = issue.originals if issue and was_stamped else inferred_originals(copy, lesson)
        merged, changes = merge(copy, originals, lesson)
        remarks = changes.remarks + remarks
        if is_untouched:
            merged = lesson
        elif was_stamped:
            remarks.append(f"Your work is in place. The file as it was is {self._keep(name)}")
        else:
            remarks.append(
                "It came from an earlier release. Its answers are carried over, and any other edits are in "
                f"{self._keep(name)}"
            )
        write_if_changed(path, as_saved(merged))
        self.has_merged |= not is_untouched
        return [f"Updated {name}: {changes.summary}", *(f"  {remark}" for remark in remarks)]


def _update(request: Request, before: Record | None, origin: Path) -> Iterator[str]:
    folder = request.folder
    with open_source(origin) as opened:
        record = choose_edition(request, before, origin, opened)
        new_lessons = lessons_to_issue(opened, record)
        others = opened.other_files(record.solutions)
        names = {path: path.relative_to(opened.folder).as_posix() for path in (*new_lessons, *others)}
        claim_folder(folder, [folder / name for name in names.values()], overwrite=True)
        if not record.solutions and not opened.is_handout and origin != our_course():
            from .trial import require_sound_exercises  # a student never needs its imports

            require_sound_exercises(list(new_lessons))

        write_record(folder, record, origin)  # first, so that `init` alone finishes an interrupted run
        updating, files = _Folder(folder, record, origin), {}
        for path, name in names.items():
            if path in new_lessons:
                files[name] = sha256(as_saved(new_lessons[path])).hexdigest()
                yield from updating.update_lesson(name, new_lessons[path], files[name])
            else:
                files[name] = hash_of_file(path)
                yield from updating.update_file(name, path, files[name])
    for name in sorted(record.files.keys() - files.keys()):
        is_given_data = name.startswith("data/") and ".." not in Path(name).parts and not record.solutions
        if is_given_data and (folder / name).is_file() and updating.is_untouched(name):
            (folder / name).unlink()  # it may have been made private
            yield f"Removed {name}, which is no longer in the source."
        elif (folder / name).exists():
            yield f"{name} is no longer in the source. Until you delete it, copies of this folder have it."
        elif record.solutions:
            files[name] = record.files[name]  # so that it stays deleted if it returns
    write_record(folder, replace(record, files=files), origin)
    if updating.has_merged:
        yield IF_OPEN
    if record.solutions and files != record.files:
        yield f"{folder} holds the solutions. Keep it from your students."


def write_edition(
    folder: Path,
    source: Path | None = None,
    colab: bool | None = None,
    lessons: Sequence[str] = (),
    solutions: bool = False,
) -> Iterator[str]:
    """Write or update `folder`, and yield what is done as it is done. A refusal comes before any writing."""
    request, record = Request(folder, source, lessons, colab, solutions), read_record(folder)
    origin = choose_source(request, record)
    report = _update(request, record, origin)
    # The source is named, since a new download may lie beside the one that the folder remembers.
    compared_with = "" if origin == our_course() else f" with {origin}"
    yield next(report, f"{folder} is up to date{compared_with}.")
    yield from report
