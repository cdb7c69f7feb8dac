"""What a lecturer writes reaches the site, the deck and the notes, and what is private does not."""

import re
import unicodedata
from base64 import b64encode
from io import BytesIO

import pages
import pytest
from bs4 import BeautifulSoup
from handouts import code, save, snapshot, text
from nbformat.v4 import new_markdown_cell, new_output, new_raw_cell
from PIL import Image
from pypdf import PdfReader

from iva_teach.course.course_file import read_course
from iva_teach.course.publishing.executed import Run, read_for_publishing
from iva_teach.course.publishing.handout import handout
from iva_teach.course.publishing.notebook_slides import notebook_slides
from iva_teach.course.publishing.notes import book
from iva_teach.course.publishing.slides import deck
from iva_teach.course.publishing.website import write_site

TITLE, CODE, LECTURER, PART = "Sound & <b>*noise*</b> $5 $6", "EE_5#1 [a]", "Zoë `Ng`", 'Week: "one" <i>'
COURSE = f"""
title = '{TITLE}'
code = '{CODE}'
lecturer = '{LECTURER}'
parts = [{{name = '{PART}', lessons = ["b"]}}, {{name = "Later", lessons = ["a"]}}]
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="40"><text y="20">{}</text></svg>'
#: As pandas writes a table with two levels of columns and of rows.
PANDAS = """<div><style scoped>.dataframe thead tr th { text-align: left; }</style>
<table border="1" class="dataframe"><thead>
<tr><th></th><th></th><th colspan="2" halign="left">score</th></tr>
<tr><th></th><th></th><th>SDR</th><th>SIR</th></tr></thead><tbody>
<tr><th rowspan="2" valign="top">room</th><th>near</th><td>1.5</td><td>2.5</td></tr>
<tr><th>far</th><td>3.5</td><td>4.5</td></tr></tbody></table></div>"""


def png(width):
    """Each picture is known by its width."""
    stream = BytesIO()
    Image.new("RGB", (width, 30), "teal").save(stream, "png")
    return stream.getvalue()


def pasted(markdown, name, width):
    return new_markdown_cell(markdown, attachments={name: {"image/png": b64encode(png(width)).decode()}})


def tagged(markdown, tag):
    return new_markdown_cell(markdown, metadata={"tags": [tag]})


#: Each row's cells, and what is then read, without spaces. On paper a formula reads as it does on the screen.
ROWS = {
    "a line that starts with a minus": ([text("$$\nJ = a\n- 2 \\log b\n$$")], "J=a−2logb"),
    "a bare environment": ([text("\\begin{align}\np &= q \\\\\nr &= s\n\\end{align}")], "p=qr=s"),
    "spaces inside dollars": ([text("If $ b > 0 $, stop")], "Ifb>0,stop"),
    "brackets": ([text(r"So \\(u + v\\) holds")], "Sou+vholds"),
    "dollars": ([text(r"Pay \$5 or \\$6 to `$A` or `$B`")], "Pay$5or$6to$Aor$B"),
    "a tag": ([text(r"$$e = m \tag{7} \label{e}$$ By \eqref{e}.")], r"(e=m\(7\)|\(7\)e=m)By\(7\)"),
    "tags in rows": ([text(r"\begin{align} g &= 1 \tag{8} \\ h &= 2 \tag*{B} \end{align}")], r"g=1.*h=2.*B"),
    "an earlier macro": (
        [text(r"$\newcommand{\twice}[1]{#1 + #1}$", "skip"), text(r"Then $\twice{z}$")],
        "Thenz+z",
    ),
    "a removed macro": ([tagged(r"$\def\k{k - 9}$", "remove-cell"), text(r"Next $\k$")], "Nextk−9"),
    "words in a formula": ([text(r"$R \text{ in parallel | so}$")], "Rinparallel|so"),
    "old TeX": ([text(r"Old ${\rm d}x \lt {\color{red} y} \textcolor{blue}{w}$")], "Olddx<yw"),
    "a frame": ([text(r"$$\boxed{f = 1} \\ {i \over 2}$$")], "f=1i2"),
    "an alert": ([text('<div class="alert alert-info"><b>Mind</b> the $g$</div>')], "Mindtheg"),
    "an HTML table": ([text("<table><tr><th colspan=2>Both<tr><td>left<td>right</table>")], "Bothleftright"),
    "a hidden proof": ([text("<details><summary>Lemma 2</summary>By parts</details>")], "Lemma2Byparts"),
    "markup of Typst's": ([text(r"= a #b @c \<d> // e \* f\_ 1. /* g")], "=a#b@c<d>//e*f_1./*g"),
    "a raw cell": ([new_raw_cell("raw <b> $t$")], "raw<b>$t$"),
    "HTML output": ([code(r"HTML('loose <i>words</i> $n$')")], "loosewordsn"),
    "Markdown output": ([code(r"Markdown('**made** $ c < 1 $')")], "madec<1"),
    "LaTeX output": ([code(r"display(Math(r'\twice{j}'), Latex(r'and \(l - 1\)'))")], "j+jandl−1"),
    "a pandas table": ([code(f"HTML({PANDAS!r})")], "scoreSDRSIR(roomnear1.52.5|near1.52.5room)far3.54.5"),
    "a variable named alt": ([code("alt = 300\nheight = dict(alt=alt)")], "alt=300height=dict(alt=alt)"),
    "remove-input": ([code("print('SECRET'[:0] + 'only output')", tags=["remove-input"])], "onlyoutput"),
    "remove-output": ([code("print('SEC' + 'RET')", tags=["remove-output"])], "print('SEC'+'RET')"),
    "remove-cell": (
        [code("n = len('SECRET'); print('SECRET')", tags=["remove-cell"]), code("print('ran', n)")],
        "ran6",
    ),
    "the data's listing": ([code("print('has', sorted(os.listdir('data')))")], "has['a.csv','myfig.png']"),
}
PATTERNS = {"a tag", "tags in rows", "a pandas table"}  # what stands side by side is read in either order
PICTURES = {
    "pasted": (pasted("![x](attachment:image.png)", "image.png", 101), 101),
    "pasted, with a space": (pasted("![x](attachment:my%20shot.png)", "my shot.png", 102), 102),
    "by path, with a space": (text("![x](data/my%20fig.png) ![y](<./data/my fig.png>)"), 103),
    "as <img>": (text('<center><img src="figures/é.png" width="300"></center>'), 104),
    "as an output": (code(f"Image({png(505)!r})"), 505),
}
PRIVATE = [
    text("SECRET for the speaker", "notes"),
    code("print('SECRET')", slideshow={"slide_type": "notes"}),
    text("Explain.\n\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===\n\n<!-- SECRET -->"),
    text("[Key](data/.private/key.txt), [table](data/a.csv), [plan](plan.txt), [Ono](A6_bibliography.ipynb)"),
    code("print([path.read_bytes() for path in Path('data').rglob('*.txt')])"),
]
OTHERS = [
    text("# Mine\n\n10<sup>3</sup> Hz. [Down](#Two-parts) [Up](b_mine.ipynb#Mine)"),
    text("## Two parts"),
    code(
        "import os\nfrom pathlib import Path\n"
        "from IPython.display import HTML, SVG, Image, Latex, Markdown, Math"
    ),
    code(f"SVG({SVG.format(506, 'drawn')!r})"),
]
#: What a reader sees, in the order of the page. Formulas are read from MathJax's hidden MathML.
SEEN = """root => {
    const copy = root.cloneNode(true);
    const unseen = 'style, script, svg, footer, .iva-notes, .headerlink';
    copy.querySelectorAll(unseen).forEach(node => node.remove());
    return copy.textContent;
}"""


def plain(words):
    """With no spaces, and with a formula's italic letters as plain ones."""
    return re.sub(r"[\s\u2060-\u2064]", "", unicodedata.normalize("NFKC", words))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mon cours")
    files = {"data/my fig.png": png(103), "figures/é.png": png(104), "data/a.csv": b"1,2"}
    files |= {"data/.private/key.txt": b"SECRET", "data/.private/key.png": png(9), "plan.txt": b"SECRET"}
    for name, content in (files | {"course.toml": COURSE.encode()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    rows = [cell for cells, _ in ROWS.values() for cell in cells]
    save(folder / "b_mine.ipynb", [*OTHERS, *rows, *(cell for cell, _ in PICTURES.values()), *PRIVATE])
    save(folder / "a_other.ipynb", [text("No title here.")])
    save(
        folder / "A6_bibliography.ipynb",
        [text("- **Ono.** A paper."), text("- **Explain.** SECRET", "notes")],
    )
    return folder


@pytest.fixture(scope="module")
def published(source, tmp_path_factory):
    return pages.publish(source / "b_mine.ipynb", tmp_path_factory.mktemp("published"), paper=True)


@pytest.fixture(scope="module", params=["site", "deck", "notes", "handout"])
def seen(request, browser, published):
    """The words of one output, and the widths of its pictures."""
    if request.param in ("notes", "handout"):
        return seen_on_paper(PdfReader(published[request.param]))
    with pages.Opened(browser, published[request.param]) as opened:
        assert opened.faults == [] and opened.page.locator("[data-mjx-error]").count() == 0
        widths = opened.content.locator("img").evaluate_all("all => all.map(each => each.naturalWidth)")
        return {"words": plain(opened.content.evaluate(SEEN)), "widths": widths}


def seen_on_paper(reader):
    words = "".join(re.sub(r"\n\d+$", "", page.extract_text()) for page in reader.pages)  # less its number
    widths = [picture.image.width for page in reader.pages for picture in page.images]
    if "drawn" in words:  # an SVG stays a drawing, and its text stays text
        widths.append(506)
    return {"words": plain(words), "widths": widths}


@pytest.mark.slow
@pytest.mark.parametrize("row", ROWS)
def test_it_reads_as_in_jupyterlab(seen, row):
    _, words = ROWS[row]
    assert re.search(words if row in PATTERNS else re.escape(words), seen["words"])


@pytest.mark.slow
def test_every_picture_is_there(seen):
    assert set(seen["widths"]) == {506, *(width for _, width in PICTURES.values())}


@pytest.mark.slow
def test_a_superscript_is_raised_and_a_cell_spans_its_columns(published):
    for name in ("site", "deck"):
        page = BeautifulSoup(published[name].read_bytes(), "html.parser")
        assert page.find("sup").text == "3" and page.find("th", colspan="2").text == "Both"
    places = {}

    def look(piece, outer, inner, _, size):
        places[piece.strip()] = (inner[4] + outer[4], size)

    for page in PdfReader(published["notes"]).pages:
        page.extract_text(visitor_text=look)
    assert places["near"][0] == places["far"][0] > places["room"][0]


@pytest.mark.slow
def test_nothing_private_is_published(seen):
    assert "Explain." in seen["words"] and "Key,table,plan,Ono" in seen["words"]
    assert "SECRET" not in seen["words"]


@pytest.mark.slow
def test_no_file_holds_anything_private_or_any_guide_of_ours(published):
    files = snapshot(published["site"].parents[1])
    ours = {name: content for name, content in files.items() if not name.startswith("_static/")}
    assert b"explain" in ours["searchindex.js"] and ours["data/a.csv"] == b"1,2"
    body = published["deck"].read_bytes().rpartition(b"</head>")[2]
    ours["deck"] = re.sub(rb'(?s)<aside class="iva-notes">.*?</aside>', b"", body)
    assert b"SECRET for the speaker" in body
    assert [name for name, content in ours.items() if re.search(rb"(?i)secret|\.private", content)] == []
    shown = {name for name in ours if name.endswith(".html")}
    assert shown == {"index.html", "search.html", "notebooks/b_mine.html"}
    assert list(pages.dead_links(published["site"].parents[1])) == []


def unrun(path):
    """A lesson of text alone needs no kernel."""
    return Run(path, read_for_publishing(path))


@pytest.fixture(scope="module")
def two_lessons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    (folder / "course.toml").write_text(COURSE, encoding="utf-8")
    lessons = [
        save(folder / "a_last.ipynb", [tagged("# Folded", "hide-cell"), text("No title.")]),
        save(folder / "b_é (1).ipynb", [text("# First")]),
    ]
    return read_course(folder), list(map(unrun, lessons))


def test_the_notes_and_a_deck_take_their_title_page_and_order_from_the_course_file(two_lessons):
    course, runs = two_lessons
    front, contents, *_ = (
        plain(page.extract_text()) for page in PdfReader(BytesIO(book(course, runs))).pages
    )
    assert front.startswith(plain(f"{TITLE}{CODE} · {LECTURER}"))
    assert contents.replace(".", "").startswith(plain(f"Contents {PART} First 3 Later a_last 4"))
    slides = notebook_slides(course, runs[1])
    slide = BeautifulSoup(deck(course, slides), "html.parser").select_one(".iva-title-slide")
    assert list(slide.stripped_strings) == ["First", TITLE, f"{CODE} · {LECTURER}"]
    (page,) = PdfReader(BytesIO(handout(course, slides))).pages
    assert plain(page.extract_text()) == plain(f"{TITLE}{CODE} · {LECTURER}First")


@pytest.mark.slow
def test_so_does_the_site(two_lessons, tmp_path):
    write_site(tmp_path, *two_lessons)
    front = BeautifulSoup((tmp_path / "index.html").read_bytes(), "html.parser")
    order = plain(f"{PART} First Later a_last")
    opening = plain(f"{TITLE}#{CODE} · {LECTURER} Start the course See the map The course#")
    assert plain(front.article.text) == opening + order + plain("No title.")
    assert order in plain(front.select_one("nav.bd-links").text)
    assert front.select_one(".logo__title").text == TITLE and front.title.text.count(TITLE) == 2
    assert list(pages.dead_links(tmp_path)) == []


def shows(data):
    cell = code("show()")
    cell.outputs = [new_output("display_data", data)]
    return cell


ALWAYS_REFUSED = [
    (text("![x](data/gone.png)"), "no file data/gone.png"),
    (text("![x](data/.private/key.png)"), "hidden"),
    (text('<img src="data/../data/%2Eprivate/key.png">'), "hidden"),
    (text('<iframe src="plan.txt"></iframe>'), "no picture"),
    (text("![x](attachment:lost.png)"), "lost.png is not attached"),
    (text(r"$\def\a{\a}\a$"), "never ends"),
    (shows({"application/vnd.plotly.v1+json": {}, "text/plain": "Figure"}), "plotly"),
]
REFUSED_ON_PAPER = [
    (text(r"$\nosuchcommand x$"), "nosuchcommand"),
    (text(r"$$\frac{1}$$"), "frac"),
    (text(r"By \eqref{gone}"), "gone"),
    (text("![x](https://example.org/far.png)"), "not on this computer"),
    (text("![x](data:image/png;base64,AAAA)"), "picture cannot be read"),
    (text("![x](data:image/svg+xml;base64,AAAA)"), "SVG"),
    (text("A letter that no font has: \U0010fffd"), "font"),
    (shows({"text/html": "<div id='plot'></div><script>draw()</script>"}), "needs a browser"),
]


@pytest.mark.parametrize(
    ("cell", "cause"),
    ALWAYS_REFUSED + REFUSED_ON_PAPER,
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_set_is_refused_by_its_cells_number(source, cell, cause):
    path = save(source / ".bad.ipynb", [text("# Bad"), text("A note", "notes"), cell, text("More")])
    run, course = unrun(path), read_course(source)
    course.parts[0].lessons.append(path)
    run.notebook.cells[1].outputs = cell.get("outputs", [])
    setters = [lambda: book(course, [run])]
    if (cell, cause) in ALWAYS_REFUSED:
        setters += [lambda: notebook_slides(course, run), lambda: write_site(source / ".site", course, [run])]
    for setter in setters:
        with pytest.raises(ValueError, match=rf"bad\.ipynb, cell 3: .*{cause}"):
            setter()
