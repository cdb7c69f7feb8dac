"""Whose each file is. A layout that could be read two ways is refused, since a guess would mix marks."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .handed_in import File, Folder
from .names import Student, around_lesson, lesson_pattern, names_nobody, on_platform, without_ending, words

#: A loose file with one of these endings is somebody's work, even if its name says nothing more.
WORK_ENDINGS = (".py", ".json", ".zip", ".rar", ".7z", ".gz")
#: More differently named copies of a lesson than this are not taken for one student's.
MOST_OWN_COPIES = 3


class Label(NamedTuple):
    """A name inside a folder that might be a student's. `kind` is "folder", "prefix" or "file"."""

    name: str
    kind: str


def _has_notebooks(folder: Folder) -> bool:
    return any(file.meant_as_notebook for file in folder.all_files())


def _entry_names(folder: Folder) -> list[str]:
    return [*(file.path.name for file in folder.files), *folder.folders]


def _with_notebooks(folder: Folder) -> list[File | Folder]:
    files = [file for file in folder.files if file.meant_as_notebook]
    return [*files, *filter(_has_notebooks, folder.folders.values())]


def _is_download(folder: Folder) -> bool:
    """Whether all the notebooks in `folder` came from a learning platform, under its names."""
    entries, names = _with_notebooks(folder), _entry_names(folder)
    return bool(entries) and all(
        on_platform(entry.path.name, names) or (isinstance(entry, Folder) and _is_download(entry))
        for entry in entries
    )


class Roster:
    """`students` has each one's files, and `passed_over` the loose files that are nobody's.

    `lesson_of` names the lesson of each file that is one. `owner` gets the notebooks with no name on them.
    """

    def __init__(self, root: Folder, owner: str, lesson_of: Mapping[File, str], stems: Sequence[str]) -> None:
        self.students: dict[Student, list[File]] = defaultdict(list)
        self.passed_over: list[File] = []
        self._lesson_of, self._lesson_name = lesson_of, lesson_pattern(stems)
        self._enrol_class(root, owner)

    def _enrol_class(self, folder: Folder, owner: str) -> None:
        names, entries = _entry_names(folder), _with_notebooks(folder)
        own_folders = []
        for name, inner in folder.folders.items():
            if student := on_platform(name, names):
                self.students[student] += inner.all_files()
            elif _is_download(inner) or (entries == [inner] and self._is_wrapper(inner)):
                self._enrol_class(inner, name)
            elif name == "data" and not _has_notebooks(inner):
                continue  # it was handed out with a private assignment
            else:
                own_folders.append(inner)
                self.students[Student(self._name_in(name) or name)] += inner.all_files()
        self._enrol_loose_files(folder, owner)
        self._refuse_shared_folders(own_folders, n_entries=len(entries))

    def _name_in(self, stem: str) -> str:
        return "_".join(filter(None, around_lesson(stem, self._lesson_name)))

    def _enrol_loose_files(self, folder: Folder, owner: str) -> None:
        names, nameless = _entry_names(folder), []
        for file in folder.files:
            stem = without_ending(file.path.name)
            is_work = file.meant_as_notebook or file.path.suffix.lower() in WORK_ENDINGS
            if student := on_platform(file.path.name.removeprefix("Copy of "), names):
                self.students[student].append(file)
            elif not is_work and not self._lesson_name.search(stem):
                self.passed_over.append(file)
            elif name := self._name_in(stem):
                spelt_alike = (known for known in self.students if words(known.name) == words(name))
                student = next((known for known in spelt_alike if not known.id), Student(name))
                self.students[student].append(file)
            else:
                nameless.append(file)
        self._refuse_numbered_downloads(nameless)
        if nameless:
            self.students[Student(owner)] += nameless

    def _refuse_numbered_downloads(self, nameless: list[File]) -> None:
        """A browser gives "(1)" to a second student's file as readily as to a second copy."""
        lessons = [self._lesson_of[file] for file in nameless if file in self._lesson_of]
        for file in nameless:
            if re.search(r"\(\d+\)", file.path.name) and lessons.count(self._lesson_of.get(file, "")) > 1:
                raise ValueError(
                    f"{file.path} and another copy of that lesson name no student, so they may be one "
                    "student's or several. Put each student's files in a folder with that student's name."
                )

    def _labels(self, folder: Folder) -> dict[Label, set[str]]:
        """The names in `folder` that might be students', with the lessons under each."""
        labels: dict[Label, set[str]] = defaultdict(set)
        for entry in _with_notebooks(folder):
            if isinstance(entry, Folder):
                name, kind, files = self._name_in(entry.path.name), "folder", entry.all_files()
            else:
                stem, files = without_ending(entry.path.name), [entry]
                before, _ = around_lesson(stem, self._lesson_name)
                name, kind = self._name_in(stem), "prefix" if before else "file"
            name = " ".join(word for word in words(name) if word not in words(str(folder.path)))
            lessons = {self._lesson_of[file] for file in files if file in self._lesson_of}
            if lessons and not names_nobody(name):
                labels[Label(name, kind)] |= lessons
        return labels

    def _rivals(self, folder: Folder) -> list[Label]:
        """The most labels in `folder` that hold one and the same lesson, if several do."""
        holders: dict[str, dict[str, Label]] = defaultdict(dict)
        for label, lessons in self._labels(folder).items():
            for lesson in sorted(lessons):
                holders[lesson][label.name] = label
        rivals = max((list(labels.values()) for labels in holders.values()), key=len, default=[])
        return rivals if len(rivals) > 1 else []

    def _is_wrapper(self, folder: Folder) -> bool:
        """Whether the only folder with notebooks holds a class, as unzipping leaves it, or one student."""
        entries = _with_notebooks(folder)
        if len(entries) == 1:
            return isinstance(entries[0], Folder) and self._is_wrapper(entries[0])
        names = _entry_names(folder)
        if sum(bool(on_platform(entry.path.name, names)) for entry in entries) > 1:
            return True
        labels = self._labels(folder)
        if len({label.name for label in labels if label.kind == "prefix"}) > 1:
            return True
        if sum(label.kind != "file" for label in self._rivals(folder)) > 1:
            return True
        if len(named := [label for label in labels if label.kind != "file"]) > 1:
            raise _ambiguity(folder, named)
        return False

    def _refuse_shared_folders(self, own_folders: list[Folder], n_entries: int) -> None:
        """A few oddly named copies are one student's, as long as most students' folders are plain."""
        doubtful = {}
        for own in own_folders:
            for folder in own.walk():
                if rivals := self._rivals(folder):
                    if len(rivals) > MOST_OWN_COPIES or sum(label.kind != "file" for label in rivals) > 1:
                        raise _ambiguity(folder, rivals)
                    doubtful[own] = _ambiguity(folder, rivals)
        if doubtful and 2 * len(doubtful) >= n_entries:
            raise next(iter(doubtful.values()))


def _ambiguity(folder: Folder, labels: list[Label]) -> ValueError:
    first, second, *_ = (label.name for label in labels)
    return ValueError(
        f"The layout is ambiguous: in {folder.path}, '{first}' and '{second}' may be two students, or one "
        "student's work. If they are students, mark that folder itself. If it is one student's, put the "
        "notebooks side by side in it, under the lessons' own names."
    )
