"""Whose each file is. One layout is decided for the whole download, and one that is in doubt is refused."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from .handed_in import Entry, File, Folder
from .names import COPY_MARK, ENDING, NUMBER, RECORD, Student, lesson_pattern, words
from .platforms import PLATFORMS, Claim, claims_of

BY_HAND = {"folders": "students' folders", "files": "files named for students", "one": "one student's work"}
LAYOUTS = (*PLATFORMS, *BY_HAND)
#: A loose file with one of these endings is somebody's work, even if its name says nothing more.
WORK_ENDINGS = (".py", ".json", ".zip", ".rar", ".7z", ".gz")


def _rivals(rows: Iterable[tuple[Hashable, Hashable, Entry]]) -> list[Entry]:
    """Each row is a thing, a name and an entry. Returns entries that have one thing under different names."""
    holders: dict[Hashable, dict[Hashable, Entry]] = defaultdict(dict)
    for thing, name, entry in rows:
        holders[thing][name] = entry
    most = max(holders.values(), key=len, default={})
    return list(most.values()) if len(most) > 1 else []


def _refuse(entries: Sequence[Entry], if_one: str, if_two: str) -> None:
    if len(entries) > 1:
        raise ValueError(
            f"The layout is ambiguous: {entries[0].path} and {entries[1].path} may be "
            f"one student's ({if_one}) or two students' ({if_two})."
        )


def _stem(entry: Entry) -> str:
    name = ENDING.sub("", entry.path.name) if isinstance(entry, File) else entry.path.name
    return COPY_MARK.sub("", name)


class Roster:
    """`students` has each one's files, and `passed_over` those that are nobody's.

    `lesson_of` names the lesson of each file that is one. `owner` gets work that has no name on it.
    """

    def __init__(
        self,
        root: Folder,
        owner: str,
        lesson_of: Mapping[File, str],
        stems: Sequence[str],
        layout: str | None = None,
    ) -> None:
        if layout not in (None, *LAYOUTS):
            raise ValueError(f"There is no layout {layout!r}. Choose from {', '.join(LAYOUTS)}.")
        self._lesson_of, self._lesson_name = lesson_of, lesson_pattern(stems)
        self._root = self._top = root
        while len(self._top.folders) == 1 and not any(map(self._is_work, self._top.files)):  # a wrapper
            (self._top,) = self._top.folders.values()
        self.layout = layout or self._platform() or self._layout_by_hand()
        kind = BY_HAND.get(self.layout, f"a download from {self.layout.title()}")
        self.description = f"Read as {kind} (--layout {self.layout})."
        if not (claims := self._claims(owner)):
            raise ValueError(f"--layout {layout} does not fit: it finds no student's name in {owner}.")
        self.students: dict[Student, list[File]] = defaultdict(list)
        for student, entry in claims:
            self.students[student] += [file for file in entry.all_files() if file.receipt is None]
        taken = {file for files in self.students.values() for file in files}
        self.passed_over = [file for file in root.all_files() if file not in taken and file.receipt is None]
        if self.layout == "brightspace":
            self.passed_over = [file for file in self.passed_over if file.path.name != "index.html"]

    def _claims(self, owner: str) -> list[Claim]:
        if self.layout in PLATFORMS:
            return claims_of(self.layout, self._root, self._lesson_name)
        if self.layout == "one":
            wrappers = self._top.path.parts
            return [(Student(wrappers[0] if wrappers else owner), self._root)]
        if self.layout == "folders" and not self._top.folders:  # the wrapper is the only student
            return [(Student(name), folder) for name, folder in self._root.folders.items()]
        entries = self._top.all_files() if self.layout == "files" else self._top.entries()
        names = self._names(filter(self._is_work, entries))
        if not any(name or NUMBER.search(_stem(entry)) for entry, name in names.items()):
            return []
        owned = [entry for entry in names if names[entry] or self._lessons(entry)]
        return [(Student(names[entry] or str(entry.path)), entry) for entry in owned]

    def _lessons(self, entry: Entry) -> list[str]:
        return [self._lesson_of[file] for file in entry.all_files() if file in self._lesson_of]

    def _is_work(self, entry: Entry) -> bool:
        if isinstance(entry, Folder) or entry.meant_as_notebook or self._lesson_name.search(entry.path.name):
            return True
        return entry.path.suffix.lower() in WORK_ENDINGS and entry.receipt is None

    def _around_lesson(self, entry: Entry) -> tuple[str, str]:
        """What stands before and after the lesson's name, or its number. With neither, all is before."""
        parts = self._lesson_name.split(_stem(entry))
        if len(parts) == 1 and isinstance(entry, File) and entry in self._lesson_of:
            number = re.escape(words(self._lesson_of[entry])[0])
            parts = re.split(rf"(?<![^\W_])(?=\d){number}(?![^\W_])", _stem(entry))
        if len(parts) == 1:
            return _stem(entry), ""
        after = "" if NUMBER.fullmatch(parts[-1]) else parts[-1]  # the -1 of group-1 is no mark of a copy
        return "".join(parts[:-1]).strip(" _-."), after.strip(" _-.")

    def _names(self, entries: Iterable[Entry]) -> dict[Entry, str]:
        """The name on each entry. A lone ana_04_lesson_v2 joins a plain ana_04_lesson."""
        around = {entry: self._around_lesson(entry) for entry in entries}
        variants = Counter(words(before) for before, after in set(around.values()) if before and after)
        plain = {words(before) for before, after in around.values() if not after}
        names = {}
        first_spelling: dict[tuple[str, ...], str] = {}
        for entry, (before, after) in around.items():
            is_variant = words(before) in plain and variants[words(before)] == 1
            name = before if is_variant else f"{before}_{after}".strip("_")
            first_spelling.setdefault(words(name), name)
            # The folders j.li and j-li are two people, but a file's name is typed anew each time.
            names[entry] = name if name == entry.path.name else first_spelling[words(name)]
        return names

    def _platform(self) -> str | None:
        """The platform that named all the notebooks."""
        for platform in PLATFORMS:
            if not (claims := claims_of(platform, self._root, self._lesson_name)):
                continue
            claimed = {file for _, entry in claims for file in entry.all_files()}
            strays = [file for file in self._root.notebooks() if file not in claimed]
            side_by_side = _rivals((entry.path.parent, student.name, entry) for student, entry in claims)
            if platform == "canvas" and not side_by_side:  # anybody may put two numbers in a name
                if strays:
                    return None
                lessons = [(who, lesson, entry) for who, entry in claims for lesson in self._lessons(entry)]
                copies = _rivals(((who, lesson), entry, entry) for who, lesson, entry in lessons)
                _refuse(copies, "--layout canvas", "--layout files, or folders")
            if strays:
                raise ValueError(
                    f"The layout is ambiguous: either {claims[0][1].path} is from {platform.title()} "
                    f"(--layout {platform} omits the rest), or all were named by hand, as {strays[0].path} "
                    "was (--layout folders or files)."
                )
            if platform == "moodle":  # which numbers a student afresh in each download
                once = {(who.name, entry.path.parent): (who.name, who.id, entry) for who, entry in claims}
                _refuse(_rivals(once.values()), "mark each download by itself", "--layout moodle")
            return platform
        return None

    def _layout_by_hand(self) -> str:
        """A class shows itself by one lesson under two names. Other files are no evidence."""
        names = self._names(filter(self._lessons, self._top.entries()))
        folders = [entry for entry in names if isinstance(entry, Folder)]
        layout = "folders" if folders else "files"
        copies = [(lesson, name, entry) for entry, name in names.items() for lesson in self._lessons(entry)]
        is_a_class = bool(_rivals((lesson, name, entry) for lesson, name, entry in copies if name))
        self._refuse_a_class_within(folders)
        if not is_a_class and any(file.path.name == RECORD for file in self._top.files):
            return "one"
        readings = "--layout one", f"--layout {layout}"
        numbered = _rivals((lesson, _stem(entry), entry) for lesson, name, entry in copies if not name)
        _refuse(numbered, *readings)
        named_and_not = {bool(name): entry for entry, name in names.items()}
        _refuse(list(named_and_not.values()), *readings)
        if not is_a_class:  # the folders may be one student's weeks
            _refuse(list({names[folder]: folder for folder in folders}.values()), *readings)
        if not any(names.values()):
            return "one"
        if not is_a_class and self._top is not self._root:  # the wrapper may be the only student
            work = self._names(filter(self._is_work, self._top.entries()))
            _refuse(list({name: entry for entry, name in work.items()}.values()), *readings)
            return "one"
        _refuse(self._similar_names(names), "give both the same name", f"--layout {layout}")
        return layout

    def _similar_names(self, names: dict[Entry, str]) -> list[Entry]:
        """Entries with different names that may yet be one person's."""
        called = {words(name): entry for entry, name in names.items()}
        for name, entry in called.items():  # li and li (1), or li and li_v2
            shorter = [words(NUMBER.sub("", names[entry]))]
            if isinstance(entry, File):
                shorter += [name[:count] for count in range(1, len(name))]
            for other in shorter:
                if other != name and other in called:
                    return [called[other], entry]
        fronts = {entry: words(self._around_lesson(entry)[0]) for entry in called.values()}
        files = [entry for entry in fronts if isinstance(entry, File)]
        renamed = [file for file in files if fronts[file] == words(_stem(file))]
        if len(lessons := {self._lesson_of[file]: file for file in renamed}) > 1:  # li_hw4 and li_hw5
            return list(lessons.values())
        if len(set(fronts.values())) == 1:  # the names stand after the lesson's
            return []
        return _rivals((front, entry, entry) for entry, front in fronts.items() if front)  # li_04_a, li_04_b

    def _refuse_a_class_within(self, folders: list[Folder]) -> None:
        """ana/old and ana/final have the shape of two students in a section, so the other folders decide."""
        crowd: list[Entry] = []  # the most copies of a lesson that one folder has under different names
        shapes = []  # of each folder that has no such copies: the names within it
        for folder in folders:
            copies = []
            for file in filter(self._lessons, folder.all_files()):
                on_its_path = words("/".join([*file.path.parent.parts, *self._around_lesson(file)]))
                if name := frozenset(on_its_path) - frozenset(words(str(folder.path))):
                    copies.append((self._lesson_of[file], name, file))
            if rivals := _rivals(copies):
                crowd = max(crowd, rivals, key=len)
            else:
                shapes.append(frozenset((lesson, name) for lesson, name, _ in copies))
        are_students = frozenset() in shapes or len(set(shapes)) < len(shapes)
        if not are_students or len(crowd) > len(folders):
            _refuse(crowd, "--layout folders", "mark their folder by itself, or give --layout files")
