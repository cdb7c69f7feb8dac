"""Lectures as text, with no kernel: ours, and the mistakes that a lecturer may make in theirs."""

import re
import shutil

import decks
import pytest
from handouts import DERIVATION, ROOT, code, command, exercise, save, text
from PIL import Image

from iva_teach.course.course_file import read_course
from iva_teach.course.lectures import find_lecture_or_lesson, find_lectures, read_lecture
from iva_teach.course.lessons import LESSONS, find_lessons
from iva_teach.course.publishing.executed import Run, read_for_publishing
from iva_teach.course.publishing.lecture_slides import cells_to_run, lecture_slides
from iva_teach.course.publishing.notebook_slides import notebook_slides


def tagged(source, *tags):
    cell = text(source)
    cell.metadata.tags = list(tags)
    return cell


ANSWER = "<details><summary>Show the answer</summary>\n\n{}\n\n</details>"
HEADING, SOLUTION, CHECK = exercise("f", "424242 * x", "assert f(1)")
SOLUTION.metadata.tags, CHECK.metadata.tags = ["answer"], ["check"]
LESSON = [
    text("# Mine\n\nIt gains 12.5 dB."),
    code("1 / 0", tags=["plot"]),
    code(DERIVATION.strip().replace("A square", "Step 1/2: square")),
    tagged("Two: $$a = 1,$$ and $$b = 2.5. \\qquad (3)$$\n\n> **Lemma.** So.", "maths", "twice"),
    tagged(ANSWER.format("It rises."), "prediction", "twice"),
    code("assert True", tags=["prose-check", "guard"]),
    HEADING,
    SOLUTION,
    CHECK,
    tagged(ANSWER.format("The factor is large, and never changes."), "discussion"),
    text("## Afterwards"),
    tagged(ANSWER.format("An aside."), "aside"),
]
QUESTIONS = "## which\n\nWhich?\n\n- [ ] This\n\n  No.\n\n- [x] That\n\n  Yes.\n"


@pytest.fixture
def course(tmp_path):
    save(tmp_path / "01_mine.ipynb", LESSON)
    for folder in ("lectures", "questions"):
        (tmp_path / folder).mkdir()
    (tmp_path / "questions/01_mine.md").write_text(QUESTIONS, encoding="utf-8")
    return tmp_path


def write(course, markdown, name="01_mine"):
    path = course / f"lectures/{name}.md"
    path.write_bytes(markdown.encode())
    return path


def slides_of(course, markdown, name="01_mine"):
    return lecture_slides(read_course(course), read_lecture(write(course, markdown, name)), [])


def words(blocks):
    return [" ".join(block.get_text(" ").split()) for block in blocks]


def test_each_lesson_of_ours_has_a_lecture_and_so_has_the_overview():
    taught = [path.stem for path in find_lessons() if path.name[0].isdigit() and path.name[:2] != "00"]
    assert len(taught) == 24
    assert [path.stem for path in find_lectures()] == [*taught, "overview"]


@pytest.mark.parametrize("path", find_lectures(), ids=lambda path: path.stem)
def test_a_lecture_of_ours_can_be_given(path):
    lecture = read_lecture(path)
    assert decks.lecture_faults(lecture) == []
    assert cells_to_run(lecture)


def test_the_lecture_in_the_docs_takes_what_exists(tmp_path):
    course = shutil.copytree(LESSONS, tmp_path / "my-course")
    example = re.search(r"```markdown\n(.*?)```", (ROOT / "docs/lectures.md").read_text("utf-8"), re.DOTALL)
    lecture = read_lecture(write(course, example[1], "revision"))
    assert [lesson.stem for lesson in cells_to_run(lecture)] == ["04_shape_of_speech"]


def test_a_bad_lecture_fails_every_check(course):
    slides = "".join(f"## A\n\nNotes: Minute {minute}. Say so.\n\n" for minute in (*range(1, 22), 21, 50))
    bad = (
        f"# T\n\n![[vote: which]]\n\n## It gains 12.5 dB, or 13.5\n\nNotes: In lesson 07, 99.\n\n{slides}## Z"
    )
    faults = "\n".join(decks.lecture_faults(read_lecture(write(course, bad))))
    for expected in (
        "26 slides",
        "line 1: no notes",
        "line 5: no notes",
        "minute 21 d",
        "minute 50 d",
        "votes",
    ):
        assert expected in faults
    assert re.findall(r"(\S+) is not in the lesson", faults) == ["13.5", "99"]


def test_a_notebooks_slides_hold_answers_only_when_asked_and_the_check_sees_them(course):
    lesson = course / "01_mine.ipynb"
    for solutions, count in ((False, 0), (True, 2)):
        run = Run(lesson, read_for_publishing(lesson, solutions))
        slides = notebook_slides(read_course(course), run, solutions)
        assert len(list(decks.answers_in(slides, [lesson]))) == count
        assert "An aside." in words(slides[-1].blocks)


def test_a_lecture_is_found_by_its_number_its_name_or_a_path(course):
    assert find_lecture_or_lesson(course, "1") == course / "01_mine.ipynb"
    lecture, revision = write(course, "# T"), write(course, "# T", "revision")
    for name in ("1", "01_mine", str(lecture), str(course / "01_mine.ipynb")):
        assert find_lecture_or_lesson(course, name) == lecture
    assert find_lecture_or_lesson(course, "revision") == revision
    assert find_lecture_or_lesson(None, "04") == LESSONS / "lectures/04_shape_of_speech.md"
    with pytest.raises(ValueError, match="Choose from 01_mine, revision"):
        find_lecture_or_lesson(course, "02")


def test_only_the_code_cells_that_are_taken_need_a_run(course):
    path = write(course, "# T\n\n![[maths]]\n\n![[Step 1/2: square]]\n\n![[01/plot: picture 2]]")
    assert cells_to_run(read_lecture(path)) == {course / "01_mine.ipynb": {2, 3}}


def test_the_parts_of_a_cell_are_taken_by_kind_and_number(course):
    taken = "![[01/maths: formula 2]]\n![[01/maths: quote]]\n![[01/prediction]]\n![[01/aside]]"
    _, slide = slides_of(course, f"# T\n\n## S\n\nFirst.\n\n{taken}\n\nLast.", "revision")
    formula = r"\[b = 2.5 \qquad (3)\]"  # less its sentence's full stop
    assert words(slide.blocks) == ["First.", formula, "Lemma. So.", "It rises.", "An aside.", "Last."]


def test_a_votes_feedback_joins_the_notes(course):
    _, slide = slides_of(course, "# T\n\n## S\n\n![[vote: which]]\n\nNotes: Minute 3. Ask.\n\nWait.")
    assert words(slide.blocks) == ["Which? A This B That"]
    assert (slide.minute, words(slide.notes)) == (3, ["Ask.", "Wait.", "A No. B ✓ Yes."])


@pytest.mark.parametrize(
    "as_saved",
    [str, lambda clean: "\ufeff" + clean.replace("\n", " \r\n")],
    ids=["clean", "BOM, CRLF and trailing spaces"],
)
def test_code_and_comments_begin_no_slide_and_no_notes(course, as_saved):
    fence = "```\n## no slide\nNotes: no notes\n![[nothing]]\n```"
    comment = "<!--\n## dropped\n\n![[nothing]]\n-->"
    markdown = f"<!-- mine -->\n# T\n\n## S\n\n{fence}\n\n{comment}\n\n`![[x]]`\n\n![[aside]]\nNotes: Say so."
    _, slide = slides_of(course, as_saved(markdown))
    assert words(slide.blocks) == ["## no slide Notes: no notes ![[nothing]]", "![[x]]", "An aside."]
    assert (slide.minute, words(slide.notes)) == (None, ["Say so."])


def test_a_picture_is_found_from_the_lectures_own_folder(course):
    Image.new("RGB", (9, 9)).save(course / "lectures/my room.png")
    _, slide = slides_of(course, "# T\n\n## S\n\n![A room](my%20room.png)")
    assert slide.blocks[0]["src"].startswith("data:image/png") and "iva-figure" in slide.blocks[0]["class"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("![[plots]]", "no tag or derivation 'plots'. It has 'Step 1/2: square', .*'plot'"),
        ("![[twice]]", "both cell 4 and cell 5"),
        ("![[plot: figure]]", "no kind 'figure'. Choose from picture, widget"),
        ("![[maths: table]]", r"cell 4 has no table\. It has .*formula \(2\), quote \(1\)"),
        ("![[maths: formula 3]]", "has no formula 3"),
        ("![[maths: formula 0]]", "has no formula 0"),
        ("![[answer: code]]", "exercise's answer or check"),
        ("![[check]]", "exercise's answer or check"),
        ("![[discussion]]", "exercise's answer or check"),
        ("![[guard]]", "never published"),
        ("![[02/plot]]", "no lesson '02'. Choose from 01_mine"),
        ("![[vote: witch]]", "no question 'witch'. It has 'which'"),
        ("See ![[plot]].", "must stand alone"),
        ("![[plot]] ![[maths]]", "must stand alone"),
        ("![A room](room.png)", "no file room.png"),
    ],
)
def test_a_mistake_is_refused_with_its_line_before_the_lesson_is_run(course, line, message):
    write(course, f"# T\n\n![[plot]]\n\n## S\n\n{line}\n")  # a run would stop at 1 / 0
    with pytest.raises(ValueError, match=rf"01_mine\.md, line 7: .*{message}"):
        command("slides", "01", "--source", course, "--out", course / "deck.html", "--no-open")


@pytest.mark.parametrize(
    ("name", "markdown", "options", "message"),
    [
        ("01_mine", "\nHello\n\n# T", [], "line 2: This is on no slide"),
        ("01_mine", "", [], "has no slide"),
        ("01_mine", "# T\n\nNotes: So.\n\n![[plot]]", [], "line 5: .*before the notes"),
        ("revision", "# T\n\n![[plot]]", [], r"line 3: There is no lesson revision\.ipynb.*04/plot"),
        ("01_mine", "# T", ["--solutions"], "holds no solutions"),
        ("01_mine", "# T", ["--handout"], r"must end in \.pdf"),
    ],
)
def test_what_makes_no_lecture_is_refused(course, name, markdown, options, message):
    write(course, markdown, name)
    with pytest.raises(ValueError, match=message):
        command("slides", name, "--source", course, "--out", course / "deck.html", "--no-open", *options)
