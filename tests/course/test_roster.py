"""A student is one row, however the class was handed in."""

import csv
import shutil
import zipfile

import pytest
from handouts import cells_of, command, exercise, save, text

from iva_teach.course.marking import handed_in, marksheet
from iva_teach.course.marking.attempt import Marks

A, B = "04_shape_of_speech", "05_mixture_and_cost"
ATTEMPT = "attempt_2026-10-01-12-00-00"


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """Hands in files, each holding the points that it is to earn, and returns (student, id, total) rows.

    No kernel runs here: test_marking.py tests the marks themselves.
    """
    for stem in (A, B):
        save(tmp_path / "source" / f"{stem}.ipynb", exercise(f"f{stem[:2]}", "x", "pass"))

    def read_points(lesson, cells, timeout):
        return Marks({lesson.exercises[0]: float(cells[-1].source)})

    def run(files, pack=lambda folder: folder):
        for name, points in files.items():
            path = tmp_path / "in" / name
            lesson = cells_of(tmp_path / "source" / f"{B if '05' in name else A}.ipynb")
            save(path, [*lesson, text(str(points))])
            if points is None:
                path.write_bytes(b"no notebook")
        command("mark", pack(tmp_path / "in"), "--source", tmp_path / "source", "--out", tmp_path / "m.csv")
        with (tmp_path / "m.csv").open(encoding="utf-8-sig", newline="") as file:
            return [(row["student"], row.get("id", ""), int(row["total"])) for row in csv.DictReader(file)]

    monkeypatch.setattr(marksheet, "mark_copy", read_points)
    return run


CLASSES = {
    "Canvas": (
        {
            f"doejane_12_901_{A}.ipynb": 1,
            f"doejane_LATE_12_955_{B}-1.ipynb": 2,
            f"doejane_13_902_{A}.ipynb": 5,
            "roeann_14_903_Untitled.ipynb": 7,
        },
        [("doejane", "12", 3), ("doejane", "13", 5), ("roeann", "14", 7)],
    ),
    "Blackboard": (
        {
            f"HW 1_jdoe_{ATTEMPT}_{A}.ipynb": 1,
            f"HW 1_jdoe_{ATTEMPT}.txt": None,
            f"HW 1_jdoe_attempt_2026-10-02-09-30-00_{A}.ipynb": 2,
            f"HW 1_aroe_{ATTEMPT}_{A}.ipynb": 5,
        },
        [("aroe", "", 5), ("jdoe", "", 2)],
    ),
    "Blackboard with underscores": (
        {f"HW_1_j_doe_{ATTEMPT}_{A}.ipynb": 1, f"HW_1_a_doe_{ATTEMPT}_{A}.ipynb": 2},
        [("a_doe", "", 2), ("j_doe", "", 1)],
    ),
    "Moodle": (
        {
            f"Jane Doe_123_assignsubmission_file/{A}.ipynb": 1,
            "Jane Doe_123_assignsubmission_onlinetext/onlinetext.html": None,
            f"Jane Doe_124_assignsubmission_file_/{A}.ipynb": 2,
            f"Zoë Ng_125_assignsubmission_file_{A}.ipynb": 3,
        },
        [("Jane Doe", "123", 1), ("Jane Doe", "124", 2), ("Zoë Ng", "125", 3)],
    ),
    "copies": (
        {
            f"jdoe_{A}.ipynb": 1,
            f"jdoe_{A} (1).ipynb": 4,
            f"jdoe_{A}-Copy1.ipynb": 2,
            f"Copy of jdoe_{A}.ipynb": 3,
            f"jdoe_{A} - Copy (2).ipynb": 3,
            f"jdoe_{A}_final.ipynb": 3,
            f"jdoe_{B}.revised-0a1b2c.ipynb": 10,
            f"jdoe2_{A}.ipynb": 7,
        },
        [("jdoe", "", 14), ("jdoe2", "", 7)],
    ),
    "folders": (
        {f"ana/{A}.ipynb": 1, f"ben/{A}.ipynb": 2, f"Sam (1)/{A}.ipynb": 3, f"Sam (2)/{A}.ipynb": 4},
        [("ana", "", 1), ("ben", "", 2), ("Sam (1)", "", 3), ("Sam (2)", "", 4)],
    ),
    "versions": (
        {f"ana/old/{A}.ipynb": 1, f"ana/attempt 2/{A}.ipynb": 2, f"ben/{A}.ipynb": 5},
        [("ana", "", 2), ("ben", "", 5)],
    ),
}


def zipped(folder):
    return shutil.make_archive(folder.with_name("download"), "zip", folder)


def zip_in_a_folder(folder):
    shutil.make_archive(folder.with_name("outer") / "download", "zip", folder)
    return folder.with_name("outer")


def zip_beside_its_contents(folder):
    shutil.move(zipped(folder), folder)
    return folder


@pytest.mark.parametrize("pack", [lambda folder: folder, zipped, zip_in_a_folder, zip_beside_its_contents])
@pytest.mark.parametrize("wrapper", ["", "submissions/", "ECE 513/ECE 513/"])
@pytest.mark.parametrize("layout", CLASSES)
def test_a_student_is_one_row(mark, layout, wrapper, pack):
    files, rows = CLASSES[layout]
    assert mark({wrapper + name: points for name, points in files.items()}, pack) == rows


@pytest.mark.parametrize(
    ("files", "rows"),
    [
        ({f"ana/{A}.ipynb": 1, f"ana/{B}.ipynb": 2}, [("ana", "", 3)]),
        ({f"ana/week 1/{A}.ipynb": 1, f"ana/week 2/{B}.ipynb": 2}, [("ana", "", 3)]),
        ({f"ana/{A}.ipynb": 1, f"ana/{A} (1).ipynb": 2, "ana/final.ipynb": 0}, [("ana", "", 2)]),
        ({f"{A}.ipynb": 1, f"{A}-Copy1.ipynb": 2, f"{B}.ipynb": 4}, [("in", "", 6)]),
        ({f"all/ana_{A}.ipynb": 1, f"all/ben_{B}.ipynb": 2}, [("ana", "", 1), ("ben", "", 2)]),
        ({f"ECE_{A}_ana.ipynb": 1, f"ECE_{A}_ben.ipynb": 2}, [("ECE_ana", "", 1), ("ECE_ben", "", 2)]),
        ({"Ana 04 shape.ipynb": 1, f"ana_{B}.ipynb": 2}, [("Ana", "", 3)]),
        (
            {f"A/ana_12_901_{A}.ipynb": 1, f"B/ben_13_902_{A}.ipynb": 2, f"cy/{A}.ipynb": 3},
            [("ana", "12", 1), ("ben", "13", 2), ("cy", "", 3)],
        ),
        (
            {"ana/shape_2026_10_01.ipynb": 1, "ben/shape_2026_10_01.ipynb": 2},
            [("ana", "", 1), ("ben", "", 2)],
        ),
        (
            {"ana/this.ipynb": 1, "ana/that.ipynb": 2, f"ben/{A}.ipynb": 3, f"cy/{A}.ipynb": 4},
            [("ana", "", 2), ("ben", "", 3), ("cy", "", 4)],
        ),
    ],
)
def test_other_layouts(mark, files, rows):
    assert mark(files) == rows


@pytest.mark.parametrize(
    "names",
    [
        [f"section A/ana/{A}.ipynb", f"section A/ben/{A}.ipynb", f"section B/cy/{A}.ipynb"],
        [f"class/ana_{A}.ipynb", f"class/ben_{A}.ipynb", f"cy_{A}.ipynb", f"di_{A}.ipynb"],
        ["class/ana.ipynb", "class/ben.ipynb"],
        [f"class/ana/{A}.ipynb", f"class/ben/{B}.ipynb"],
        [f"{A}.ipynb", f"{A} (1).ipynb"],
    ],
)
def test_an_ambiguous_layout_is_refused(mark, tmp_path, names):
    with pytest.raises(ValueError, match="may be (two students|one student's or several)"):
        mark(dict.fromkeys(names, 1))
    assert not (tmp_path / "m.csv").exists()


def test_a_students_own_zip_inside_the_platforms(mark):
    def pack(folder):
        shutil.make_archive(folder / "doejane_12_901_work", "zip", folder / "work")
        shutil.rmtree(folder / "work")
        return zipped(folder)

    files = {f"work/{A}.ipynb": 1, f"work/{B}.ipynb": 2, f"work/__MACOSX/{A}.ipynb": 9}
    assert mark(files, pack) == [("doejane", "12", 3)]


def test_a_loose_file_that_is_nobodys_is_named(mark):
    with pytest.warns(UserWarning, match="Not marked.*index.html"):
        assert mark({f"ana_{A}.ipynb": 1, "index.html": None}) == [("ana", "", 1)]


def test_a_huge_notebook_in_a_zip_is_not_read(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ana/one.ipynb", bytes(2_000_001))
    monkeypatch.setattr(handed_in, "MOST_BYTES", 2_000_000)
    (file,) = handed_in.read_handed_in(tmp_path / "class.zip").all_files()
    assert file.fault == "one.ipynb is over 2 MB, and was not read."
