"""The students' pages of feedback, and the lecturer's page of written answers."""

import base64
import io
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from class_marks import CHECK, ESSAY, blank, class_of, finish, prepare, scored, type_marks, wrote
from handouts import cells_of, command, exercise, save
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from iva_teach.course.marking.marks import Mark, Status

FOLDER = Path("feedback")
WRITTEN = {
    "grade_id": "why",
    "grade": True,
    "solution": True,
    "locked": False,
    "points": 2,
    "schema_version": 3,
}
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def png():
    data = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(data, "png")
    return {"image/png": base64.b64encode(data.getvalue()).decode()}


def pages():
    return sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.html"))


def read(path):
    return BeautifulSoup(Path(path).read_text("utf-8"), "html.parser")


def test_a_page_has_the_answer_points_and_hint_and_no_note():
    wrong = scored(1, hint="Mind the factor 2.", note="assert SECRET == 3")
    marks = class_of({"Zoë": [wrong, wrote()], "Sam": [scored(4), blank()]}, questions=[CHECK, ESSAY])
    marks.students[0].notes.append("SECRET remark")
    finish(marks, feedback=FOLDER)
    text = read(FOLDER / "Zoë feedback.html").text
    for shown in (CHECK.task, "return 1 / r", "1 of 4", "Mind the factor 2.", "ties the bins", "not final"):
        assert shown in text
    assert "SECRET" not in (FOLDER / "Zoë feedback.html").read_text("utf-8") and "Sam" not in text
    assert "Total: 4 of 6" in read(FOLDER / "Sam feedback.html").text


def test_moodle_finds_each_participant_in_the_folders_name():
    finish(class_of({("Zoë Ng", "101"): 1, ("a_102_b/../c", "103"): 1}, "moodle"), feedback=FOLDER)
    assert pages() == [
        "Zoë Ng_101_assignsubmission_file_/feedback.html",
        "a 102 b c_103_assignsubmission_file_/feedback.html",
    ]


def test_every_name_gets_a_file_of_its_own_inside_the_folder():
    names = ["../../up", "/up", "UP", ".", "C:\\con", "李" * 300, "李" * 301, "new\nline", "\udcff"]
    finish(class_of(dict.fromkeys(names, 1)), feedback=FOLDER)
    assert len({name.casefold() for name in pages()}) == len(names)
    assert not any(set(name) & set("/\\:\n") or name.startswith(".") for name in pages())


@pytest.mark.parametrize(
    "answer",
    [
        MARKUP,
        f"$\\text{{{MARKUP}}}$",
        f"$$\\href{{javascript:alert(1)}}{{x}} {MARKUP}$$",
        "[x](javascript:alert(1)) ![x](https://example.org/x.png)",
    ],
)
def test_a_students_text_stays_text(answer):
    code = Mark(Status.MARKED, 0, [new_code_cell(f"</pre>{MARKUP}")], hint=MARKUP)
    finish(class_of({MARKUP: [code, wrote(answer)]}, questions=[CHECK, ESSAY]), feedback=FOLDER)
    for page in map(read, ["marks-written.html", *FOLDER.iterdir()]):
        assert not page.select("script, img, [onerror], .answer [href]")
        assert MARKUP in page.text


def test_the_lecturers_page_gathers_the_answers_under_each_task():
    plot = new_code_cell(
        "plot(r)", outputs=[new_output("display_data", png()), new_output("stream", text="r=2")]
    )
    students = {"Zoë": [scored(4), wrote()], "Sam": [scored(4), Mark(Status.TO_MARK, answer=[plot])]}
    finish(class_of(students | {"Ana": [blank(), blank()]}, questions=[CHECK, ESSAY]))
    [section] = read("marks-written.html").select("section")
    for shown in (ESSAY.task, "Zoë", "ties the bins", "plot(r)", "r=2", "No answer was found"):
        assert shown in section.text
    assert len(section.select("img")) == 1


def test_a_formula_keeps_a_minus_at_the_start_of_a_line():
    finish(class_of({"Zoë": [wrote("So `$x$`:\n$$\na % first\n- b\n$$\n- a list")]}, questions=[ESSAY]))
    answer = read("marks-written.html").select_one(".answer")
    assert [answer.select_one(tag).text for tag in ("code", "math", "li")] == ["$x$", "a−b", "a list"]


@pytest.mark.parametrize("attachments", [None, "text", {"a.png": 3}, {"a.png": {"image/png": 3}}])
def test_a_damaged_picture_or_formula_stops_nothing(attachments):
    mark = wrote(r"![](attachment:a.png) and $\left( x^$")
    mark.answer[0]["attachments"] = attachments
    finish(class_of({"Zoë": [mark]}, questions=[ESSAY]))
    assert r"[picture: a.png] and \left( x^" in read("marks-written.html").text


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("handed-in/feedback", "among the hand-ins"),
        (".", "a folder of its own"),
        ("file", "is a file"),
        ("feedback", "exists already"),
    ],
)
def test_a_bad_folder_is_refused_before_marking(folder, message):
    marks = class_of({"Zoë": 1})
    finish(marks, feedback=FOLDER, out="first.csv")
    Path("file").touch()
    with pytest.raises((ValueError, OSError), match=message):
        prepare(marks, feedback=Path(folder))


def test_pages_of_another_run_are_named(capsys):
    finish(class_of({"Zoë": 1, "Sam": 1}), feedback=FOLDER)
    finish(class_of({"Zoë": 1}), feedback=FOLDER, overwrite=True)
    assert "not from this run: 1\n  Sam feedback.html" in capsys.readouterr().out


@pytest.mark.slow
def test_a_browser_shows_pictures_and_formulas_and_fetches_nothing(browser):
    text = (
        '![sketch](attachment:my%20sketch.png) <img src="attachment:b.png"> so $\\frac{1}{r}$' + " long" * 50
    )
    answer = wrote(text, attachments={"my sketch.png": png(), "b.png": png()})
    essay = replace(ESSAY, task="Is it 10<sup>3</sup> Hz? ![](data/figure.png)")
    finish(class_of({"Zoë": [answer]}, questions=[essay]), feedback=FOLDER)
    with browser.new_page(viewport={"width": 360, "height": 640}) as page:
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        addresses = [path.resolve().as_uri() for path in (Path("marks-written.html"), *FOLDER.iterdir())]
        for address in addresses:
            page.goto(address)
            assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [40, 40]
            assert page.locator("mfrac").is_visible() and page.locator(".task sup").is_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert fetched == addresses


@pytest.mark.slow
def test_the_command_from_a_moodle_download_to_the_worksheet():
    essay = new_markdown_cell("Because.", metadata={"nbgrader": WRITTEN})
    square = exercise("square", "x * x", "assert square(3) == 9")
    save(Path("source/homework.ipynb"), [*square, new_markdown_cell("Say why."), essay], paired=False)
    command("init", "handout", "--source", "source")
    cells = cells_of(Path("handout/homework.ipynb"))
    cells[1].source, cells[-1].source = "square = lambda x: x**2", "It is a square."
    save(Path("in/Zoë Ng_101_assignsubmission_file/homework.ipynb"), cells, paired=False)
    worksheet = "Identifier,Full name,Grade,Maximum grade\nParticipant 101,Zoë Ng,{},100\n"
    Path("Grades.csv").write_text(worksheet.format(""), "utf-8")
    mark = ("mark", "in", "--source", "source", "--gradebook", "Grades.csv", "--feedback", FOLDER)
    command(*mark)
    assert Path("Grades-marked.csv").read_text("utf-8") == worksheet.format("")
    assert "It is a square." in read("marks-written.html").text
    type_marks("why", {"Zoë Ng": "1"})
    said = command(*mark, "--written", "marks.csv")
    assert Path("Grades-marked.csv").read_text("utf-8") == worksheet.format("66.67")
    assert "Total: 2 of 3" in read(FOLDER / pages()[0]).text
    assert said.splitlines()[-1].split() == ["why", "1.00", "2", "0", "0"]
