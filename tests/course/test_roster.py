"""A student is one row, however the class was handed in."""

import json
import random
import shutil
import unicodedata
import zipfile
from pathlib import Path, PurePosixPath

import pytest
from handouts import command, save, text

from iva_teach.course.marking import handed_in
from iva_teach.course.marking.handed_in import File, Folder, read_handed_in
from iva_teach.course.marking.names import Student
from iva_teach.course.marking.roster import LAYOUTS, Roster

STEMS = A, B, NINE, TEN = "04_shape_of_speech", "05_mixture_and_cost", "09_demixing_update", "10_descent"
FIRST, SECOND = "attempt_2026-10-01-12-00-00", "attempt_2026-10-02-09-30-00"
METADATA = """---
submission_5001:
  :submitters:
  - :name: Zoë Ng
    :sid: 007
    :email: zng@example.org
  :created_at: 2027-03-03 10:15:00.000000000 Z
submission_5002:
  :submitters:
  - :name: Sam Roe
    :sid:
    :email: sam1@example.org
submission_5003:
  :submitters:
  - :name: Sam Roe
    :email: sam2@example.org
"""


def notebook(lesson):
    cell = {"cell_type": "markdown", "metadata": {}, "source": lesson}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def content_of(name):
    """A notebook is a copy of the lesson whose number is in its path, or else of lesson 04."""
    if name.endswith(".yml"):
        return METADATA
    if ".ipynb" not in name:
        return "Some text"
    lesson = next((stem for stem in (B, NINE, TEN) if stem[:5] in name.replace(" ", "_")), A)
    return notebook("Not a lesson" if "scratch" in name else B if name.endswith("5.ipynb") else lesson)


def roster_of(path, layout=None):
    root = read_handed_in(path)
    lesson_of = {file: file.cells[0].source for file in root.all_files() if file.cells}
    return Roster(
        root, "in", {file: stem for file, stem in lesson_of.items() if stem in STEMS}, STEMS, layout
    )


@pytest.fixture
def hand_in(tmp_path):
    def write(names, layout=None, pack=lambda folder: folder, contents=None):
        for name in names:
            path = tmp_path / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes((contents or {}).get(name, content_of(name)).encode())
        return roster_of(pack(tmp_path / "in"), layout)

    return write


def counts(roster):
    """How many files each student has, by name and id."""
    return {"#".join(filter(None, student)): len(files) for student, files in roster.students.items()}


def files_of(rows):
    return [name for names in rows.values() for name in names]


#: Each class's layout, and the files of each row. Those under None are the platform's own.
CLASSES = {
    "Canvas": (
        "canvas",
        {
            "doejane#12": [f"doejane_12_901_{A}.ipynb", f"doejane_LATE_12_955_{B}-1.ipynb"],
            "doejane#13": [f"doejane_13_902_{TEN}.ipynb"],
            "roeann#14": ["roeann_14_903_Untitled.ipynb", "roeann_14_904_work/old/mine.ipynb"],
            "de_la_cruzeva#15": ["de_la_cruzeva_LATE_15_text.html"],
            "shanon#16": ["shanon_16_link.html"],
        },
    ),
    "Canvas with anonymous grading": (
        "canvas",
        {
            "anon_aB3xZ#aB3xZ": [f"LATE_anon_aB3xZ_901_{A}.ipynb", f"LATE_anon_aB3xZ_902_{B}.ipynb"],
            "anon_Ab3xZ#Ab3xZ": [f"anon_Ab3xZ_903_{A}.ipynb", f"LATE_anon_Ab3xZ_904_{TEN}.ipynb"],
            "anon_7kkkk#7kkkk": ["anon_7kkkk_text.html"],
        },
    ),
    "Blackboard": (
        "blackboard",
        {
            "jdoe": [f"HW 1_jdoe_{FIRST}_{A}.ipynb", f"HW 1_jdoe_{SECOND}_{A}.ipynb"],
            "aroe": [f"HW 1_aroe_{FIRST}_{A}.ipynb", f"HW 1_aroe_{FIRST}_notes.txt"],
            "receipt": [],
            None: [f"HW 1_jdoe_{FIRST}.txt", f"HW 1_receipt_{FIRST}.txt"],
        },
    ),
    "Blackboard with underscores, in Dutch": (
        "blackboard",
        {
            "j_doe": [f"HW_1_j_doe_poging_2026-10-01-12-00-00_{A}.ipynb"],
            "a_doe": [f"HW_1_a_doe_poging_2026-10-01-12-00-00_{A}.ipynb"],
        },
    ),
    "Moodle": (
        "moodle",
        {
            "Jane Doe#123": [
                f"Jane Doe_123_assignsubmission_file/{A}.ipynb",
                "Jane Doe_123_assignsubmission_onlinetext/onlinetext.html",
            ],
            "Jane Doe#124": [f"Jane Doe_124_assignsubmission_file_/{old}/{A}.ipynb" for old in "abcdef"],
            "Zoë Ng#125": [f"Zoë Ng_125_assignsubmission_file_{A}.ipynb"],
            "Participant#126": ["Participant_126_assignsubmission_onlinetext/onlinetext.html"],
        },
    ),
    "Brightspace": (
        "brightspace",
        {
            "Jane Doe#501": [
                f"501-77 - Jane Doe - Mar 3, 2027 1015 AM/{A}.ipynb",
                f"501-77 - Jane Doe - Mar 4, 2027 905 PM/{A}.ipynb",
            ],
            "Jane Doe#502": [f"502-77 - Jane Doe - 3 March, 2027 1015 AM - {A}.ipynb"],
            "Mary-Jo Li#503": ["503-77 - Mary-Jo Li - Mar 3, 2027 1015 AM/index.html"],
            None: ["index.html"],
        },
    ),
    "Gradescope": (
        "gradescope",
        {
            "Zoë Ng#007": [f"submission_5001/{A}.ipynb", f"submission_5001/{B}.ipynb"],
            "Sam Roe#sam1@example.org": [f"submission_5002/{A}.ipynb"],
            "Sam Roe#sam2@example.org": [],
            None: ["submission_metadata.yml"],
        },
    ),
    "copies": (
        "files",
        {
            "jdoe": [
                f"jdoe_{A}.ipynb",
                f"jdoe_{A} (1).ipynb",
                f"jdoe_{A}-Copy1.ipynb",
                f"jdoe_{A}-1.ipynb",
                f"jdoe_{A} copy 2.ipynb",
                f"Copy of jdoe_{A}.ipynb",
                f"jdoe_{A} - Copy (2).ipynb",
                f"jdoe_{A}_final.ipynb",
                f"jdoe_{B}.revised-0a1b2c.ipynb",
            ],
            "jdoe2": [f"jdoe2_{A}.ipynb.txt"],
            "zng homework": ["zng homework.ipynb", "zng homework-Copy1.ipynb"],
            "script": [f"script_{A}.py"],
        },
    ),
    "a student's number before a lesson's": (
        "files",
        {
            "ana_123456": [f"ana_123456_{NINE}.ipynb", f"ana_123456_{TEN}.ipynb"],
            "ben_654321": [f"ben_654321_{TEN}.ipynb"],
        },
    ),
    "names that are also words": ("files", {"Iva": [f"Iva_{A}.ipynb"], "My": [f"My_{A}.ipynb"]}),
    "names after the lesson's": (
        "files",
        {"ECE_ana": [f"ECE_{A}_ana.ipynb", f"ECE_{B}_ana.ipynb"], "ECE_ben": [f"ECE_{A}_ben.ipynb"]},
    ),
    "the lesson's number alone": (
        "files",
        {"Ana": ["Ana 04 shape.ipynb", "ana_05.ipynb", f"{TEN}_Ana.ipynb"], "ben": ["ben_04.ipynb"]},
    ),
    "numbered groups": ("files", {f"group-{n}": [f"{A}_group-{n}.ipynb"] for n in "12"}),
    "names alone": ("files", {"Jo Doe": ["Jo Doe.ipynb"], "Jo Roe": ["Jo Roe.ipynb"]}),
    "names that differ in a vowel sign": ("files", {"राम": [f"राम_{A}.ipynb"], "रीम": [f"रीम_{A}.ipynb"]}),
    "folders": (
        "folders",
        {
            "ana": [f"ana/{A}.ipynb", f"ana/{A} (1).ipynb", "ana/final.ipynb", f"ana_{B}.ipynb"],
            "Sam (1)": [f"Sam (1)/{A}.ipynb"],
            "Sam (2)": [f"Sam (2)/{A}.ipynb"],
            "j.li": [f"j.li/{A}.ipynb"],
            "j-li": [f"j-li/{A}.ipynb"],
            "old": ["old/essay.pdf"],
            "ben": [f"ben_{A}.ipynb"],
        },
    ),
    "versions": (
        "folders",
        {"ana": [f"ana/old/{A}.ipynb", f"ana/final/{A}.ipynb"], "ben": [f"ben/{A}.ipynb"]},
    ),
    "versions among whole course folders": (
        "folders",
        {
            "ana": [f"ana/old/{A}.ipynb", f"ana/final/{A}.ipynb"],
            "ben": [f"ben/course/{A}.ipynb"],
            "cy": [f"cy/course/{A}.ipynb"],
        },
    ),
    "dates that look like Canvas's ids": (
        "folders",
        {"ana": ["ana/shape_2026_10_11.ipynb"], "ben": ["ben/shape_2026_10_12.ipynb"]},
    ),
    "one name like Canvas's": ("folders", {"ana": ["ana/hw_4_2_mine.ipynb"], "ben": [f"ben/{A}.ipynb"]}),
}


def zipped(folder):
    return Path(shutil.make_archive(folder.with_name("download"), "zip", folder))


def zip_in_a_folder(folder):
    shutil.make_archive(folder.with_name("outer") / "download", "zip", folder)
    return folder.with_name("outer")


def zip_beside_its_contents(folder):
    shutil.move(zipped(folder), folder)
    return folder


@pytest.mark.parametrize("pack", [lambda folder: folder, zipped, zip_in_a_folder, zip_beside_its_contents])
@pytest.mark.parametrize("wrapper", ["", "ECE 513/ECE 513/"])
@pytest.mark.parametrize("kind", CLASSES)
def test_a_student_is_one_row(hand_in, kind, wrapper, pack):
    layout, rows = CLASSES[kind]
    roster = hand_in([wrapper + name for name in files_of(rows)], pack=pack)
    assert counts(roster) == {row: len(names) for row, names in rows.items() if row}
    assert (roster.layout, roster.passed_over) == (layout, [])
    assert f"--layout {layout}" in roster.description


@pytest.mark.parametrize("kind", CLASSES)
def test_asking_for_the_layout_that_was_decided_changes_nothing(hand_in, kind):
    layout, rows = CLASSES[kind]
    assert counts(hand_in(files_of(rows), layout)) == counts(hand_in(files_of(rows)))


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        ([f"ana_123456_{NINE}.ipynb", f"ana_123456_{TEN}.ipynb"], {"ana_123456": 2}),
        ([f"doejane_12_901_{A}.ipynb", f"doejane_LATE_12_955_{B}-1.ipynb"], {"doejane#12": 2}),
        ([f"ana/{A}.ipynb", f"ana/{B}.ipynb"], {"ana": 2}),
        (["ana/course/homework.ipynb"], {"ana": 1}),
        ([f"ana/{A}.ipynb", "ben/essay.pdf"], {"ana": 1, "ben": 1}),
        ([f"ana/{A}.ipynb", f"ben/{A}.ipynb", "data/speech.wav"], {"ana": 1, "ben": 1}),
        ([f"ana_{A}.ipynb", f"ben_{B}.ipynb"], {"ana": 1, "ben": 1}),
        ([f"ana/{A}.ipynb", "ana/.iva-teach.json", f"ben_{A}.ipynb"], {"ana": 1, "ben": 1}),
        ([f"{A}.ipynb", f"{A}-Copy1.ipynb", f"{B}.ipynb", "scratch.ipynb", "tools.py"], {"in": 5}),
        ([f"{A}/{A}.ipynb", f"{B}/{B}.ipynb"], {"in": 2}),
        ([".iva-teach.json", f"{A}.ipynb", f"{A} (1).ipynb", f"{A}_v2.ipynb", f"old/{B}.ipynb"], {"in": 4}),
        ([f"ana_{A}/{A}.ipynb", f"ana_{B}/{B}.ipynb", f"ben_{A}/{A}.ipynb"], {"ana": 2, "ben": 1}),
        ([f"A/ana_12_901_{A}.ipynb", f"B/ben_13_902_{A}.ipynb"], {"ana#12": 1, "ben#13": 1}),
    ],
)
@pytest.mark.parametrize("pack", [lambda folder: folder, zipped])
def test_small_downloads(hand_in, names, rows, pack):
    assert counts(hand_in(names, pack=pack)) == rows


#: Downloads with two readings, and the rows that each `--layout` in the refusal gives.
AMBIGUOUS = [
    ([f"{A}.ipynb", f"{A} (1).ipynb"], {"one": ["in"], "files": [f"{A} (1).ipynb", f"{A}.ipynb"]}),
    ([f"{A}.ipynb", f"{A}_ana.ipynb"], {"one": ["in"], "files": [f"{A}.ipynb", "ana"]}),
    ([f"{A}.ipynb", f"ana/{A}.ipynb"], {"one": ["in"], "folders": [f"{A}.ipynb", "ana"]}),
    ([".iva-teach.json", f"{A}.ipynb", f"ana_{A}.ipynb", f"ben_{A}.ipynb"], {"one": ["in"]}),
    ([f"week 1/{A}.ipynb", f"week 2/{B}.ipynb"], {"one": ["in"], "folders": ["week 1", "week 2"]}),
    ([f"x/ana/{A}.ipynb", f"x/ben/{B}.ipynb"], {"one": ["x"], "folders": ["ana", "ben"]}),
    ([f"x/ana/{A}.ipynb", "x/ben/essay.pdf"], {"one": ["x"], "folders": ["ana", "ben"]}),
    ([f"A/ana/{A}.ipynb", f"A/ben/{A}.ipynb", f"B/cy/{A}.ipynb"], {"folders": ["A", "B"]}),
    ([f"A/ana_{A}.ipynb", f"A/ben_{A}.ipynb", f"cy_{A}.ipynb"], {"files": ["ana", "ben", "cy"]}),
    ([f"{A}/ana.ipynb", f"{A}/ben.ipynb", f"{B}/ana.ipynb"], {"files": ["ana", "ben"]}),
    ([*(f"class/{n}/{A}.ipynb" for n in "abc"), f"late/{A}.ipynb"], {"folders": ["class", "late"]}),
    ([f"ana/{A}.ipynb", f"ana (1)/{A}.ipynb"], {"folders": ["ana", "ana (1)"]}),
    (["homework.ipynb", "homework (1).ipynb"], {"files": ["homework", "homework (1)"]}),
    ([f"li_{A}.ipynb", f"li_wei_{A}.ipynb"], {"files": ["li", "li_wei"]}),
    (["ana_hw4.ipynb", "ana_hw5.ipynb"], {"files": ["ana_hw4", "ana_hw5"]}),
    ([f"x_{A}.ipynb", f"x_{A}_a.ipynb", f"x_{A}_b.ipynb"], {"files": ["x", "x_a", "x_b"]}),
    ([f"x_{A}_a.ipynb", f"x_{B}_b.ipynb", f"y_{A}.ipynb"], {"files": ["x_a", "x_b", "y"]}),
    ([f"{name}/{A}.ipynb" for name in (f"x_{A}_a", f"x_{A}_b", "y")], {"folders": ["x_a", "x_b", "y"]}),
    (["hw_4_11_a.ipynb", "hw_4_12_b.ipynb"], {"canvas": ["hw#4"], "files": ["hw_4_11_a", "hw_4_12_b"]}),
    (["ana_1_8_x.ipynb", "ben_2_9_x.ipynb", f"cy/{A}.ipynb"], {"canvas": ["ana#1", "ben#2"]}),
    ([f"Jo_1_assignsubmission_file/{A}.ipynb", f"cy/{A}.ipynb"], {"moodle": ["Jo#1"]}),
    ([f"{n}/Jo_{n}_assignsubmission_file/{A}.ipynb" for n in "12"], {"moodle": ["Jo#1", "Jo#2"]}),
]


@pytest.mark.parametrize(("names", "readings"), AMBIGUOUS)
def test_two_readings_are_refused_until_one_is_chosen(hand_in, names, readings):
    with pytest.raises(ValueError, match="The layout is ambiguous") as refusal:
        hand_in(names)
    message = str(refusal.value)
    assert "\n" not in message
    assert sum(name.split("/")[0] in message for name in names) >= 2
    for layout, rows in readings.items():
        assert f"--layout {layout}" in message
        assert sorted(counts(hand_in(names, layout))) == rows


def test_what_a_chosen_platform_did_not_name_is_passed_over(hand_in):
    roster = hand_in([f"Jo_1_assignsubmission_file/{A}.ipynb", f"cy/{A}.ipynb", "index.html"], "moodle")
    assert [str(file.path) for file in roster.passed_over] == [f"cy/{A}.ipynb", "index.html"]


def test_a_loose_file_that_is_nobodys_is_passed_over(hand_in):
    roster = hand_in([f"ana_{A}.ipynb", "index.html", f"{A}.pdf"])
    assert counts(roster) == {"ana": 1}
    assert [file.path.name for file in roster.passed_over] == [f"{A}.pdf", "index.html"]


@pytest.mark.parametrize("layout", [layout for layout in LAYOUTS if layout != "one"])
def test_a_layout_that_does_not_fit_is_an_error(hand_in, layout):
    with pytest.raises(ValueError, match=f"--layout {layout} does not fit"):
        hand_in([f"{A}.ipynb", f"{B}.ipynb"], layout)


def test_an_unknown_layout_is_an_error(hand_in):
    with pytest.raises(ValueError, match="no layout 'sakai'. Choose from moodle, .*, one"):
        hand_in([f"{A}.ipynb"], "sakai")


def test_blackboards_receipt_says_where_the_username_starts(hand_in):
    receipts = {f"HW_{week}_j_doe_{FIRST}.txt": "Name: Jo (Joanna) Doe (j_doe)\r\nHW\r\n" for week in (1, 2)}
    names = [*receipts, f"HW_1_j_doe_{FIRST}_{A}.ipynb", f"HW_2_j_doe_{FIRST}_{B}.ipynb"]
    assert counts(hand_in(names, contents=receipts)) == {"j_doe": 2}


def test_each_member_of_a_gradescope_group_gets_its_work(hand_in):
    group = {"submission_metadata.yml": "submission_1:\n  :submitters:\n  - :name: No\n  - :name: Bo\n"}
    assert counts(hand_in([*group, f"submission_1/{A}.ipynb"], contents=group)) == {"No": 1, "Bo": 1}


@pytest.mark.parametrize("content", ["", "[", "- a list", "submission_1: text", "submission_1: {a: b}"])
def test_damaged_gradescope_metadata_is_named(hand_in, content):
    damaged = {"submission_metadata.yml": content}
    with pytest.raises(ValueError, match="submission_metadata.yml is damaged"):
        hand_in([*damaged, f"submission_1/{A}.ipynb"], contents=damaged)


@pytest.mark.parametrize(
    ("system", "spelling"),
    [(3, unicodedata.normalize("NFD", "Zoë").encode()), (3, "Zoë".encode()), (0, "Zoë".encode("cp437"))],
    ids=["macOS", "Linux", "Windows"],
)
def test_a_zip_that_does_not_flag_its_names_as_utf8(tmp_path, system, spelling):
    path, placeholder = tmp_path / "class.zip", "?" * len(spelling)
    with zipfile.ZipFile(path, "w") as archive:
        for name in (
            f"{placeholder} Ng/{A}.ipynb",
            f"__MACOSX/{placeholder} Ng/._{A}.ipynb",
            f"Al/{A}.ipynb",
        ):
            member = zipfile.ZipInfo(name)
            member.create_system = system
            archive.writestr(member, notebook(A))
    path.write_bytes(path.read_bytes().replace(placeholder.encode(), spelling))
    roster = roster_of(path)
    assert counts(roster) == {"Al": 1, "Zoë Ng": 1}
    assert roster.students[Student("Zoë Ng")][0].cells[0].source == A


def test_a_students_own_zip_inside_the_platforms(hand_in):
    def pack(folder):
        shutil.make_archive(folder / "doejane_12_901_work", "zip", folder / "work")
        shutil.rmtree(folder / "work")
        return zipped(folder)

    names = [f"work/{A}.ipynb", f"work/{B}.ipynb", f"work/__MACOSX/{A}.ipynb", "work/.old/.iva-teach.json"]
    assert counts(hand_in(names, pack=pack)) == {"doejane#12": 2}


@pytest.mark.parametrize(("place", "student"), [("", "in"), ("Jo_1_assignsubmission_file/x/", "Jo#1")])
def test_the_earlier_files_that_init_keeps_are_not_marked(hand_in, place, student):
    roster = hand_in([f"{place}{A}.ipynb", f"{place}earlier/{A}.2027-01-04.ipynb", f"{place}data/x.json"])
    assert (counts(roster), roster.passed_over) == ({student: 1}, [])


def test_a_students_own_work_in_a_folder_called_earlier_is_marked(hand_in):
    names = [f"ana/{B}.ipynb", f"ana/earlier/{A}.ipynb", f"ben/earlier/{A}.v2.ipynb"]
    assert counts(hand_in(names)) == {"ana": 2, "ben": 1}


def test_a_folder_that_init_wrote_is_one_students(tmp_path):
    save(tmp_path / "source" / f"{A}.ipynb", [text(A)])
    command("init", tmp_path / "course", "--source", tmp_path / "source")
    shutil.copy(tmp_path / "course" / f"{A}.ipynb", tmp_path / "course" / "my best try.ipynb")
    assert counts(roster_of(tmp_path / "course")) == {"in": 2}


def test_a_windows_zip_with_backslashes(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in ("ana", "ben"):
            archive.writestr(f"{name}\\{A}.ipynb", notebook(A))
    assert counts(roster_of(tmp_path / "class.zip")) == {"ana": 1, "ben": 1}


def test_a_damaged_file_costs_only_its_own_student(hand_in):
    damaged = {"ben.zip": "PK", f"cy_{A}.ipynb": "{"}
    students = hand_in([f"ana/{A}.ipynb", *damaged], contents=damaged).students
    assert {student.name: file.fault for student, (file,) in students.items()} == {
        "ana": "",
        "ben": "ben.zip is damaged or has a password",
        "cy": f"cy_{A}.ipynb is not a readable notebook.",
    }


def test_a_huge_notebook_in_a_zip_is_not_read(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ana/one.ipynb", bytes(2_000_001))
    monkeypatch.setattr(handed_in, "MOST_BYTES", 2_000_000)
    (file,) = read_handed_in(tmp_path / "class.zip").all_files()
    assert file.fault == "one.ipynb is over 2 MB, and was not read."


NAMINGS = {
    "moodle": "{name}_{id}_assignsubmission_file/{file}",
    "canvas": "{name}_{id}_{serial}_{file}",
    "blackboard": "HW_1_{name}_attempt_2026-10-01-12-00-{copy:02}_{file}",
    "brightspace": "{id}-77 - {name} - Mar 3, 2027 10{copy:02} AM/{file}",
    "folders": "{name}/{file}",
    "files": "{name}_{file}",
}
MARKS = ["", " (1)", "-Copy1", "-1", " - Copy", ".revised-0a1b2c"]


def random_class(rng, layout, size):
    """A download as a tree, the lesson of each file, and the files of each student."""
    root, lesson_of, owned = Folder(PurePosixPath()), {}, {}
    wrapper = rng.choice(["", "final/", "My work/old/"])
    for number in rng.sample(range(1, 10 * size), size):
        name = rng.choice(["iva", "my", "new", "zoë", "final", "o'hara", "李"]) + str(number)
        for copy, lesson in enumerate([A, *rng.choices(STEMS, k=rng.randrange(4))]):
            file = f"{lesson}{MARKS[copy - number % 3]}.ipynb"
            fields = dict(name=name, id=number, serial=len(lesson_of) + 100, copy=copy, file=file)
            file = File(PurePosixPath(wrapper + NAMINGS[layout].format(**fields)), cells=[])
            root.at(file.path.parent).files.append(file)
            lesson_of[file] = lesson
            owned.setdefault(name, set()).add(file)
    return root, lesson_of, owned


@pytest.mark.parametrize("layout", NAMINGS)
def test_random_classes_keep_each_students_files_together_and_apart_from_the_rest(layout):
    rng = random.Random(layout)
    for _ in range(40):
        root, lesson_of, owned = random_class(rng, layout, rng.randrange(2, 8))
        roster = Roster(root, "in", lesson_of, STEMS)
        assert roster.layout == layout
        assert {student.name: set(files) for student, files in roster.students.items()} == owned


@pytest.mark.parametrize("layout", NAMINGS)
def test_a_class_of_a_thousand_has_a_thousand_rows(layout):
    root, lesson_of, _ = random_class(random.Random(0), layout, 1000)
    assert len(Roster(root, "in", lesson_of, STEMS).students) == 1000
