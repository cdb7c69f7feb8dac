"""A small course of a lecturer's, and what people do to a notebook in JupyterLab."""

from contextlib import contextmanager
from copy import deepcopy
from uuid import uuid4

import nbformat
from handouts import cells_of, code, exercise, save, text

from iva_teach.course.lessons import grade_id

BLANK, ANSWER = "def f(x):\n    raise NotImplementedError", "def f(x):\n    return x * 42  # mine"


def lesson(title="One"):
    """Cells 0 to 3 are a title, prose, code and prose. Then come the exercise `f`, and a summary."""
    opening = [text(f"# {title}"), text("Teh first paragraph."), code("a = 1"), text("The second paragraph.")]
    return [*opening, *exercise("f", "42 * x", "assert f(1) == 42"), text("## Summary")]


def write_course(folder):
    """Three lessons, of which the first links to the last, and one file of data."""
    save(folder / "01_one.ipynb", [*lesson(), text("Go on to [the third](03_three.ipynb#Summary).")])
    save(folder / "02_two.ipynb", lesson("Two"))
    save(folder / "03_three.ipynb", lesson("Three"))
    (folder / "data").mkdir()
    (folder / "data/café.csv").write_bytes(b"1,2\n")
    return folder


@contextmanager
def editing(path):
    """The cells of a notebook, which is then saved."""
    notebook = nbformat.read(path, 4)
    yield notebook.cells
    nbformat.write(notebook, path)


def with_id(cells, name):
    return next(cell for cell in cells if grade_id(cell) == name)


def answer(path, source=ANSWER):
    with editing(path) as cells:
        with_id(cells, "f_answer").source = source
    return path.read_bytes()


def correct(path, old="Teh", new="The"):
    with editing(path) as cells:
        assert any(old in cell.source for cell in cells)
        for cell in cells:
            cell.source = cell.source.replace(old, new)


def duplicate(cell):
    """Jupyter copies the metadata, and gives the copy an id of its own."""
    return nbformat.from_dict({**deepcopy(cell), "id": str(uuid4())})


def run(cell, printed):
    cell.execution_count, cell.outputs = 1, [nbformat.v4.new_output("stream", text=printed)]


def sources(path):
    """Those of a notebook that is valid as it was saved. `nbformat.read` would mend its ids."""
    saved = nbformat.reader.reads(path.read_text(encoding="utf-8"))
    assert len({cell.id for cell in saved.cells}) == len(saved.cells)
    nbformat.validate(saved)
    return [cell.source for cell in cells_of(path)]


def lessons_in(folder):
    return sorted(path.name[:2] for path in folder.glob("*.ipynb"))


def skip_the_trial(monkeypatch):
    """The trial of a lecturer's exercises starts a kernel for each notebook."""
    monkeypatch.setattr("iva_teach.course.edition.trial.require_sound_exercises", lambda paths: None)


QUESTIONS = r"""## less & <more>

How does $a$ compare with $b$ in [lesson 2](02_two.ipynb), if

$$a + 1 = b \quad 100\% ?$$

- [ ] Larger than `<b>` & \\$5 or \\$6

  That has the sign wrong ]]> here.

- [x] *Smaller*, as $a<b$

  Since $a_1 < b_1$.

  And so it stays.

- [ ] Equal

  They differ by 1.

## code

Is this Python?

```
## no heading
- [x] no option
```

- [ ] Yes

  The second line is not.

- [x] No

  It is Markdown.
"""


def write_questions(lesson, questions=QUESTIONS):
    (lesson.parent / "questions").mkdir(exist_ok=True)
    (lesson.parent / "questions" / f"{lesson.stem}.md").write_bytes(questions.encode())
