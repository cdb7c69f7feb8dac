"""A lesson's formulas as Typst. pandoc translates them, once what only MathJax knows is put another way."""

import re
from collections import deque

from PIL import ImageColor

from .executed import naming
from .markup import DISPLAYED, classes, formulas_in, tex_of
from .reading import Cell
from .tex import Tokens, joined, nesting, rows_of, take_argument, take_if, take_rest_of_group, tokens_of
from .typesetting import formulas_as_typst

#: Each of these holds to the end of its group, or of its cell in a matrix.
SWITCHES = {r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\it": r"\mathit", r"\cal": r"\mathcal"}
SWITCHES |= {r"\sf": r"\mathsf", r"\tt": r"\mathtt"}
INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
SYNONYMS = {r"\lt": "<", r"\gt": ">", r"\nonumber": "", r"\notag": ""}
SYNONYMS[r"\new"] = r"\boxed"  # a derivation's mark, which formulas.lua shades
SIZES = (
    r"\tiny",
    r"\scriptsize",
    r"\small",
    r"\normalsize",
    r"\large",
    r"\Large",
    r"\LARGE",
    r"\huge",
    r"\Huge",
)
WITH_ROWS = re.compile(r"\\begin\{(align|alignat|flalign|eqnarray|gather)\*?\}")


def hex_colour(name: str) -> str | None:
    """A CSS colour as #rrggbbaa, if it is one."""
    try:
        return "#" + bytes(ImageColor.getcolor(name.strip(), "RGBA")).hex()  # type: ignore[arg-type]
    except ValueError:
        return None


def _stand_in(look: str, body: Tokens) -> Tokens:
    """For a look that pandoc would lose. formulas.lua finds this in what pandoc writes."""
    return [r"\cancel", "{", rf"\text{{{look}}}", "{", *_plainer(body), "}", "}"]


def _coloured(name: str, body: Tokens) -> Tokens:
    if not (colour := hex_colour(name)):
        raise ValueError(f"There is no colour {name!r}. Use a name from CSS, such as red.")
    return _stand_in(f"colour {colour[1:]}", body)


def _plainer(tokens: Tokens) -> Tokens:
    rest, done = deque(tokens), list[str]()
    while rest:
        token = rest.popleft()
        if token in SWITCHES:
            done += [SWITCHES[token], "{", *_plainer(take_rest_of_group(rest)), "}"]
        elif token in INFIXES:
            done = [INFIXES[token], "{", *done, "}", "{", *_plainer(take_rest_of_group(rest)), "}"]
        elif token == r"\color":
            done += _coloured(joined(take_argument(rest)), take_rest_of_group(rest))
        elif token == r"\textcolor":
            done += _coloured(joined(take_argument(rest)), take_argument(rest))
        elif token == r"\boxed":
            done += _stand_in("frame", take_argument(rest))
        elif nesting(token) > 0:
            done += [token, *_plainer(take_rest_of_group(rest, ends=()))]
        elif token not in SIZES:
            done.append(SYNONYMS.get(token, token))
    return done


def _with_tag_at_end(row: Tokens, gap: str, tags: dict[str, str]) -> Tokens:
    """`tags` gains the row's tag, under its label."""
    rest, done, tag, label, shown = deque(row), [], "", "", ""
    while rest:
        token = rest.popleft()
        if token == r"\tag":
            is_bare = take_if("*", rest)
            tag = joined(take_argument(rest))
            shown = tag if is_bare else f"({tag})"
        elif token == r"\label":
            label = joined(take_argument(rest))
        else:
            done.append(token)
    if not tag:
        return done
    tags[label] = tag
    return [*done, rf"{gap}\qquad\text{{{shown}}}"]


def _for_pandoc(tex: str, tags: dict[str, str]) -> str:
    tokens = tokens_of(tex.strip())
    opening, closing = [], []
    if WITH_ROWS.fullmatch(tokens[0]) and tokens[-1].startswith(r"\end"):
        opening, tokens, closing = tokens[:1], tokens[1:-1], tokens[-1:]
    elif len(rows_of(tokens)) > 1:
        opening, closing = [r"\begin{gathered}"], [r"\end{gathered}"]
    gap = "&&" if opening and "&" in tokens and "gather" not in opening[0] else ""
    rows = [joined(_plainer(_with_tag_at_end(row, gap, tags))) for row in rows_of(tokens)]
    return "".join([*opening, r"\\".join(rows), *closing])


def _with_references(tex: str, tags: dict[str, str]) -> str:
    def refer(found: re.Match[str]) -> str:
        if found["label"] not in tags:
            raise ValueError(f"{found[0]} refers to no formula that has both this \\label and a \\tag.")
        return rf"\text{{({tags[found['label']]})}}" if found["eq"] else rf"\text{{{tags[found['label']]}}}"

    return re.sub(r"\\(?P<eq>eq)?ref\{(?P<label>.*?)\}", refer, tex)


def translate_formulas(cells: list[Cell]) -> None:
    """Give each formula of a lesson its Typst, as the attribute `typst`."""
    found = [(cell, formula) for cell in cells for root in cell.content for formula in formulas_in(root)]
    tags: dict[str, str] = {}
    for cell, formula in found:
        with naming(cell.place):
            formula["tex"] = _for_pandoc(tex_of(formula), tags)
    for cell, formula in found:
        with naming(cell.place):
            formula["tex"] = _with_references(str(formula["tex"]), tags)
    wanted = [(str(formula["tex"]), DISPLAYED in classes(formula)) for _, formula in found]
    for (cell, formula), typst in zip(found, formulas_as_typst(wanted)):
        if typst is None:
            raise ValueError(
                f"{cell.place}: This formula cannot be set on paper: {tex_of(formula).strip()[:300]} "
                "Look for a misspelt command or a missing brace, or write it with the commands of amsmath."
            )
        formula["typst"] = typst
