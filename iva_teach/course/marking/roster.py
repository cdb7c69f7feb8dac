"""Whose each file is. One layout is decided for the whole download, and one that is in doubt is refused."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from os.path import commonprefix

import yaml

from .handed_in import File, Folder
from .names import BLACKBOARD, COPY_MARK, ENDING, NAMING, NUMBER, RECORD, Student, lesson_pattern, words

PLATFORMS = ("moodle", "brightspace", "blackboard", "gradescope", "canvas")
BY_HAND = {"folders": "students' folders", "files": "files named for students", "one": "one student's work"}
LAYOUTS = (*PLATFORMS, *BY_HAND)
#: A loose file with one of these endings is somebody's work, even if its name says nothing more.
WORK_ENDINGS = (".py", ".json", ".zip", ".rar", ".7z", ".gz")
Entry = File | Folder
Claim = tuple[Student, Entry]
LessonOf = Mapping[File, str]


def _clash(triples: Iterable[tuple[Hashable, Hashable, Entry]]) -> list[Entry]:
    """The most entries, if several, whose triples have the same first item and different second ones."""
    groups: dict[Hashable, dict[Hashable, Entry]] = {}
    for same, different, entry in triples:
        groups.setdefault(same, {})[different] = entry
    return max((list(group.values()) for group in groups.values() if len(group) > 1), key=len, default=[])


def _refuse(pair: Sequence[Entry], if_one: str, if_two: str) -> None:
    if pair:
        readings = f"one student's ({if_one}) or two students' ({if_two})"
        raise ValueError(f"The layout is ambiguous: {pair[0].path} and {pair[1].path} may be {readings}.")


def _stem(entry: Entry) -> str:
    return COPY_MARK.sub("", ENDING.sub("", entry.path.name) if isinstance(entry, File) else entry.path.name)


def _blackboard(folder: Folder) -> Iterator[Claim]:
    """Title and username may both hold underscores. A receipt's first line has the username in brackets."""
    matches = {entry: found for entry in folder.entries() if (found := BLACKBOARD.match(entry.path.name))}
    title = commonprefix([found["title_and_name"].split("_")[:-1] for found in matches.values()])
    receipts = {file.path.stem: file.receipt for file in folder.files if file.receipt}
    for entry, found in matches.items():
        stated = re.match(r".*\((.+)\)\r?\n", receipts.get(found[0], b"").decode("utf-8", "replace"))
        yield Student(stated[1] if stated else found["title_and_name"].split("_", len(title))[-1]), entry


def _gradescope(folder: Folder) -> Iterator[Claim]:
    entries = {entry.path.name: entry for entry in folder.entries()}
    if isinstance(file := entries.get("submission_metadata.yml"), File):
        try:
            for name, submission in yaml.load(file.receipt or b"", yaml.CBaseLoader).items():
                for person in submission[":submitters"]:
                    student = Student(person[":name"], person.get(":sid") or person.get(":email", ""))
                    yield student, entries.get(name, file)
        except (yaml.YAMLError, AttributeError, KeyError, TypeError):
            raise ValueError(f"{file.path} is damaged. Export the submissions again.") from None


class Roster:
    """`lesson_of` names the lesson of each file that is one. `owner` gets work that has no name on it."""

    def __init__(
        self, root: Folder, owner: str, lesson_of: LessonOf, stems: Sequence[str], layout: str | None = None
    ) -> None:
        if layout not in (None, *LAYOUTS):
            raise ValueError(f"There is no layout {layout!r}. Choose from {', '.join(LAYOUTS)}.")
        self._lesson_of, self._lesson_name = lesson_of, lesson_pattern(stems)
        self._root = self._top = root
        while len(self._top.folders) == 1 and not any(map(self._is_work, self._top.files)):  # a wrapper
            (self._top,) = self._top.folders.values()
        self.layout = layout or self._platform() or self._layout_by_hand()
        claims = self._claims(root, self.layout) if self.layout in PLATFORMS else self._claims_by_hand(owner)
        if not claims:
            raise ValueError(f"--layout {layout} does not fit: it finds no student's name in {owner}.")
        self.students: dict[Student, list[File]] = {student: [] for student, _ in claims}
        for student, entry in claims:
            self.students[student] += [file for file in entry.all_files() if file.receipt is None]
        taken = {file for files in self.students.values() for file in files}
        others = [file for file in root.all_files() if file not in taken and file.receipt is None]
        self.passed_over = [f for f in others if (self.layout, f.path.name) != ("brightspace", "index.html")]
        kind = BY_HAND.get(self.layout, f"a download from {self.layout.title()}")
        self.description = f"Read as {kind} (--layout {self.layout})."

    def _lessons(self, entry: Entry) -> list[str]:
        return [self._lesson_of[file] for file in entry.all_files() if file in self._lesson_of]

    def _named(self, folder: Folder, platform: str) -> Iterator[Claim]:
        for entry in folder.entries():
            found = re.match(NAMING[platform], entry.path.name)
            lesson = self._lesson_name.search(entry.path.name)
            # The 10 in ana_123456_10_descent is a lesson's number, and not one that Canvas gave a file.
            if found and not (platform == "canvas" and lesson and lesson.start() < found.end()):
                name = f"anon_{found['id']}" if found["name"] == "anon" else found["name"]
                yield Student(name, found["id"] or ""), entry

    def _claims(self, folder: Folder, platform: str) -> list[Claim]:
        """The outermost files and folders that `platform` has named, each with its student."""
        reader = {"blackboard": _blackboard, "gradescope": _gradescope}.get(platform)
        claims = list(reader(folder) if reader else self._named(folder, platform))
        for name in sorted(set(folder.folders) - {entry.path.name for _, entry in claims}):
            claims += self._claims(folder.folders[name], platform)
        return claims

    def _platform(self) -> str | None:
        for platform in PLATFORMS:
            claims = self._claims(self._root, platform)
            claimed = {file for _, entry in claims for file in entry.all_files()}
            strays = [file for file in self._root.notebooks() if file not in claimed]
            # Anybody may put two numbers in a name, so it takes two people side by side to be sure of Canvas.
            if platform == "canvas" and not _clash((e.path.parent, who.name, e) for who, e in claims):
                copies = _clash(((who, lesson), e, e) for who, e in claims for lesson in self._lessons(e))
                _refuse([] if strays else copies, "--layout canvas", "--layout files, or folders")
                return None if strays else platform
            if claims and strays:
                first = f"{claims[0][1].path} is from {platform.title()} (--layout {platform} omits the rest)"
                second = f"all were named by hand, as {strays[0].path} was (--layout folders or files)"
                raise ValueError(f"The layout is ambiguous: either {first}, or {second}.")
            if platform == "moodle":
                one_a_folder = {(who.name, e.path.parent): (who.name, who.id, e) for who, e in claims}
                _refuse(_clash(one_a_folder.values()), "mark each download by itself", "--layout moodle")
            if claims:
                return platform
        return None

    def _label(self, entry: Entry) -> tuple[str, str]:
        """What stands before and after the lesson's name, or its number. With neither, all is before."""
        stem = _stem(entry)
        parts = self._lesson_name.split(stem)
        if len(parts) == 1 and isinstance(entry, File) and entry in self._lesson_of:
            number = re.escape(words(self._lesson_of[entry])[0])
            parts = re.split(rf"(?<![^\W_])(?=\d){number}(?![^\W_])", stem)
        if len(parts) == 1:
            return stem, ""
        return "".join(parts[:-1]).strip(" _-."), NUMBER.sub("", parts[-1]).strip(" _-.")

    def _names(self, entries: Sequence[Entry]) -> dict[Entry, str]:
        """A file takes the first spelling of its name, and ana_04_lesson_v2 joins a plain ana_04_lesson."""
        labels = {entry: self._label(entry) for entry in entries}
        variants = Counter(words(before) for before, after in set(labels.values()) if before and after)
        plain = {words(before) for before, after in labels.values() if not after}
        joined = {before for before in plain if variants[before] == 1}
        names = {e: label[0] if words(label[0]) in joined else "_".join(label) for e, label in labels.items()}
        first = {words(name): name.strip("_") for name in reversed(names.values())}
        return {e: e.path.name if labels[e][0] == e.path.name else first[words(names[e])] for e in names}

    def _claims_by_hand(self, owner: str) -> list[Claim]:
        if self.layout == "one":
            return [(Student([*self._top.path.parts, owner][0]), self._root)]
        if self.layout == "folders" and not self._top.folders:
            return [(Student(name), folder) for name, folder in self._root.folders.items()]
        entries = self._top.all_files() if self.layout == "files" else self._top.entries()
        names = self._names([entry for entry in entries if self._is_work(entry)])
        if not any(name or NUMBER.search(_stem(entry)) for entry, name in names.items()):
            return []
        return [(Student(name or str(e.path)), e) for e, name in names.items() if name or self._lessons(e)]

    def _is_work(self, entry: Entry) -> bool:
        if isinstance(entry, Folder) or entry.meant_as_notebook or self._lesson_name.search(entry.path.name):
            return True
        return entry.path.suffix.lower() in WORK_ENDINGS and entry.receipt is None

    def _layout_by_hand(self) -> str:
        """Only copies of the lessons are evidence, since a student's own folder may hold anything else."""
        names = self._names([entry for entry in self._top.entries() if self._lessons(entry)])
        folders = [entry for entry in names if isinstance(entry, Folder)]
        layout = "folders" if folders else "files"
        copies = [(lesson, name, entry) for entry, name in names.items() for lesson in self._lessons(entry)]
        rivals = _clash(copy for copy in copies if copy[1])
        self._refuse_a_class_within(folders)
        if not rivals and any(file.path.name == RECORD for file in self._top.files):
            return "one"
        numbered = _clash((lesson, _stem(entry), entry) for lesson, name, entry in copies if not name)
        partly_named = _clash((None, bool(name), entry) for entry, name in names.items())
        like_weeks = [] if rivals else _clash((None, names[folder], folder) for folder in folders)
        _refuse(numbered or partly_named or like_weeks, "--layout one", f"--layout {layout}")
        if not any(names.values()):
            return "one"
        if self._top is not self._root and not rivals:  # the wrapper may be the only student
            work = self._names(list(filter(self._is_work, self._top.entries())))
            _refuse(_clash((None, name, e) for e, name in work.items()), "--layout one", f"--layout {layout}")
            return "one"
        _refuse(self._kin(names), "give both the same name", f"--layout {layout}")
        return layout

    def _kin(self, names: dict[Entry, str]) -> list[Entry]:
        """Two entries that may be one person's: li and li_v2, li_hw4 and li_hw5, or li_04_a and li_04_b."""
        called = {words(name): entry for entry, name in names.items()}
        for name, entry in called.items():
            starts = [name[:count] for count in range(1, len(name)) if isinstance(entry, File)]
            for start in [*starts, words(NUMBER.sub("", names[entry]))]:
                if start != name and start in called:
                    return [called[start], entry]
        fronts = {entry: words(self._label(entry)[0]) for entry in called.values()}
        renamed = [e for e, front in fronts.items() if isinstance(e, File) and front == words(_stem(e))]
        alike = [(front, e, e) for e, front in fronts.items() if front] if len({*fronts.values()}) > 1 else []
        return _clash((None, self._lesson_of[file], file) for file in renamed) or _clash(alike)

    def _refuse_a_class_within(self, folders: list[Folder]) -> None:
        """ana/old and ana/final have the shape of two students in a section, so the other folders decide."""
        crowd: list[Entry] = []  # the most copies of a lesson that one folder has under different names
        plain = []
        for folder in folders:
            copies = []
            for file in filter(self._lessons, folder.all_files()):
                inner = words("/".join([*file.path.parent.parts, *self._label(file)]))
                if name := frozenset(set(inner) - set(words(str(folder.path)))):
                    copies.append((self._lesson_of[file], name, file))
            if rivals := _clash(copies):
                crowd = max(crowd, rivals, key=len)
            else:
                plain.append(frozenset(copy[:2] for copy in copies))
        settled = not all(plain) or len(set(plain)) < len(plain)  # a folder has no names, or two the same
        if not settled or len(crowd) > len(folders):
            _refuse(crowd, "--layout folders", "mark their folder by itself, or give --layout files")
