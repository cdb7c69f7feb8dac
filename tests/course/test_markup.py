"""The one reader of Markdown, beside JupyterLab's own, and the macros and formulas that it hands on."""

import random
import re
import time

import browser as driver
import pytest
from handouts import save, text

from iva_teach.course.publishing.markup import (
    DISPLAYED,
    classes,
    formulas_in,
    from_markdown,
    mark_formulas,
    tex_of,
)
from iva_teach.course.publishing.tex import Macros

#: Each piece of Markdown, and its formulas. JupyterLab must agree on their number, and on all around them.
CASES = {
    "$$\nJ = a\n- 2 \\log b\n$$": ["J = a\n- 2 \\log b"],
    "Text\n$$\na\n=\nb\n$$\nand more": ["a\n=\nb"],
    "\\begin{align}\na &= b \\\\\n+ c &< d_1 * e_2 * f\n\\end{align}": [
        "\\begin{align}\na &= b \\\\\n+ c &< d_1 * e_2 * f\n\\end{align}"
    ],
    "If $ b > 0 $, then $a<b$ and 2$x$3": ["b > 0", "a<b", "x"],
    r"So \\(a_1\\) and \\[b_2\\]": ["a_1", "b_2"],
    r"Markdown eats these: \(a\) and \[b\]": [],
    "<div>\nIn HTML, \\(a\\) and *$b$*\n</div>": ["a", "b"],
    r"It costs \\$5 or \\$6": [],
    "A lone $5": [],
    "From $5\n\nto $6": [],
    "`$HOME` and ``$PATH ` x`` but $x$": ["x"],
    "```sh\necho $a $b \\begin{x}\n```\n\n~~~\n$c\n~~~\n$d$": ["d"],
    "    indented $a$ and \\$\n\ntext": [],
    r"$\text{if $x$} + \{y\}$ and $\$$": [r"\text{if $x$} + \{y\}", r"\$"],
    "| a | b |\n|---|--:|\n| $|x|$ | `y` |": ["|x|"],
    "**$a$**, *b $c_1$ d_2* and $e^*$ $f^*$": ["a", "c_1", "e^*", "f^*"],
    "10<sup>3</sup> Hz, H<sub>2</sub>O, &lt;&amp;&gamma;, a < b <!-- unseen -->": [],
    '<div class="alert alert-info">\n\n**Note.** $x$\n\n</div>': ["x"],
    "<table><tr><th colspan=2>A<tr><td>$b$<td>c</table>": ["b"],
    "1. one\n   - $a$\n   - b\n2. ~~two~~ ~three~\n\n> quoted  \n> twice": ["a"],
    "- [x] done\n- [ ] not": [],
    "See https://example.org/a_b_c, www.example.org and [$x$](https://example.org/$a$)": ["x"],
    "@@0@@ and @1@ $x$": ["x"],
    "<style>p {color: red}</style>\n\nUnstyled <b>and open": [],
    "## A heading with $x$ and `code`": ["x"],
}
#: The text of a rendered cell, with its tags, and a mark for each formula.
OUTLINE = """root => {
    const outline = node => {
        if (node.nodeType === Node.TEXT_NODE) return node.data;
        if (node.nodeType !== Node.ELEMENT_NODE || node.matches('.jp-InternalAnchorLink')) return '';
        if (node.matches('mjx-container[display], .iva-displayed')) return '[displayed]';
        if (node.matches('mjx-container, .math')) return '[inline]';
        if (node.matches('pre')) return `<pre>${node.textContent}</pre>`;
        const inside = [...node.childNodes].map(outline).join('');
        const name = node.matches('del') ? 's' : node.localName;
        return node.matches('span, .highlight') ? inside : `<${name}>${inside}</${name}>`;
    };
    return outline(root).replace(/\\s+/g, ' ').replace(/ ?([<>]) ?/g, '$1');
}"""


def read(markdown):
    root = from_markdown(markdown)
    mark_formulas(root, Macros())
    return root


@pytest.mark.parametrize("markdown", CASES)
def test_the_formulas_are_found_whole(markdown):
    assert [tex_of(formula).strip() for formula in formulas_in(read(markdown))] == CASES[markdown]


@pytest.mark.slow
def test_jupyterlab_shows_the_same(browser, tmp_path):
    save(tmp_path / "cases.ipynb", [*map(text, CASES), text(r"\$5 and \$6")], paired=False)
    with driver.jupyterlab(tmp_path) as address:
        lab, _ = driver.open_lesson(browser, address("cases.ipynb"))
        cells = lab.locator(".jp-MarkdownOutput")
        # The one difference that we keep: JupyterLab finds a formula between two escaped dollars.
        cells.nth(len(CASES)).locator("mjx-container").wait_for(state="attached", timeout=60_000)
        theirs = {markdown: cell.evaluate(OUTLINE) for markdown, cell in zip(CASES, cells.all())}
        lab.close()
    with browser.new_page() as page:
        for markdown, outline in theirs.items():
            page.set_content(str(read(markdown)))
            assert page.locator("body > div").evaluate(OUTLINE) == outline, markdown


def test_an_escaped_dollar_is_a_dollar():
    assert read(r"It costs \$5, or \$6 with $x$.").get_text().strip() == r"It costs $5, or $6 with \(x\)."


def test_a_formula_survives_whatever_markdown_it_resembles():
    choose = random.Random(0)
    pieces = [
        "*",
        "**",
        "_",
        "\n- ",
        "\n# ",
        "\n1. ",
        "\n> ",
        "<b>",
        "&amp;",
        "|",
        r"\\ ",
        "[a](b)",
        "~",
        "{x}",
    ]
    for _ in range(200):
        tex = "{a" + "b".join(choose.choices(pieces, k=6)) + "c}"
        around = choose.choice(["{}", "- {}", "**x {} y**", "<div>{}</div>", "| h |\n|---|\n| {} |", "# {}"])
        sign = choose.choice(["$", "$$"])
        (formula,) = formulas_in(read(around.format(sign + tex + sign)))
        assert tex_of(formula) == tex and (DISPLAYED in classes(formula)) == (sign == "$$")


def test_a_long_cell_is_read_in_good_time():
    start = time.process_time()
    assert len(formulas_in(read("Let $x$ be `y`. " * 3000))) == 3000
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    ("definition", "use", "meaning"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"\R^2 \Re", r"\mathbb{R}^2 \Re"),
        (r"\newcommand\f[2]{#2/#1}", r"\f{a{b}} c", "c/a{b}"),
        (r"\newcommand*{\n}[2][2]{|#2|_#1}", r"\n{x} \n[p]{\n{y}}", "|x|_2 ||y|_2|_p"),
        (r"\def\g#1{\gamma#1}", r"\g x", r"\gamma x"),
        (r"\DeclareMathOperator*{\am}{argmin}", r"\am_x", r"\operatorname*{argmin}_x"),
        (r"\let\old=\vec \renewcommand{\vec}[1]{\old{\bf #1}}", r"\vec a", r"\vec{\bf a}"),
        ("% \\def\\a{b}\n", r"\a 5\%", r"\a 5\%"),
    ],
)
def test_a_macro_is_written_out(definition, use, meaning):
    macros = Macros()
    assert macros.expand(definition).strip() == ""
    assert macros.expand(use) == meaning


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\def\a{x\a}\a", "never ends"),
        (r"\def\a#1.{x}", "delimiters"),
        (r"\newcommand{\a}[x]{y}", "must be a digit"),
        (r"\newcommand{\a}[1]{y}\a", "needs an argument"),
        (r"\newcommand{\a}{y", "} is missing"),
    ],
)
def test_a_macro_that_has_no_meaning_is_refused(tex, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        Macros().expand(tex)
