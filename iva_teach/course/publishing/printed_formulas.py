"""A lesson's formulas as Typst. pandoc translates them, once what only MathJax knows is put another way."""

import re
from collections import deque
from itertools import accumulate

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
WITH_ROWS = re.compile(r"\\begin\{(align|aligned|alignat|flalign|eqnarray|gather|gathered)\*?\}")
GAPS = (r"\quad", r"\qquad", "&")
NUMBER = re.compile(r"(?P<number>\(\d+[a-z]?\)(,(\\? )*\(\d+[a-z]?\))*)")  # (11), or (16), (17)
NUMBER_IN_WORDS = re.compile(r"\\text\{(?P<number>[^{}]*\(\d+[a-z]?\))\}")  # Gu's (4)
Equation = tuple[Tokens, str]  # a formula and its number, which may be empty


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


def _take_tag(row: Tokens, tags: dict[str, str]) -> tuple[Tokens, str]:
    """The row without its \\tag and \\label, and the tag as it is shown. `tags` gains it, under its label."""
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
    if tag:
        tags[label] = tag
    return done, shown


def _trimmed(tokens: Tokens) -> Tokens:
    """Without the gaps at its end."""
    while tokens and (tokens[-1] in GAPS or tokens[-1].isspace()):
        tokens = tokens[:-1]
    return tokens


def _equations(row: Tokens, tags: dict[str, str]) -> list[Equation]:
    r"""A row, cut after each number that is written as `\qquad (11)`, or else with its \tag."""
    row, tag = _take_tag(row, tags)
    rest, equations, formula = deque(row), [], list[str]()
    while rest and not tag:
        piece = take_rest_of_group(rest, ends=GAPS)
        words = joined(piece).strip()
        found = NUMBER.fullmatch(words) or (not rest and NUMBER_IN_WORDS.fullmatch(words))
        if found and _trimmed(formula):
            equations.append((_trimmed(formula), found["number"].replace("\\ ", " ")))
            formula = []
        elif words or not equations or formula:
            formula += piece
        if rest:
            gap = rest.popleft()
            formula += [gap] if formula or not equations else []
    if not equations:
        return [(row, tag)]
    return [*equations, (formula, "")] if formula else equations


def _numbered(formula: Tokens, number: str) -> str:
    """paper.typ sets what stands in for the number against the right margin."""
    return joined(_plainer(formula) + (_stand_in("number", [rf"\text{{{number}}}"]) if number else []))


def _aligned(rows: list[Tokens], tags: dict[str, str]) -> str:
    """Each row has at most one number, and all the numbers stand in one column."""
    equations = [equation for row in rows for equation in _equations(row, tags)]
    columns = [_columns(formula) for formula, _ in equations]
    return r"\\".join(
        _numbered(formula + ["&"] * (max(columns) - count) if number else formula, number)
        for (formula, number), count in zip(equations, columns)
    )


def _columns(row: Tokens) -> int:
    depths = accumulate(map(nesting, row))
    return 1 + sum(token == "&" and depth == 0 for token, depth in zip(row, depths))


def _for_pandoc(tex: str, is_displayed: bool, tags: dict[str, str]) -> list[str]:
    """The formulas to set, one under the other. Equations that share a line each get one of their own."""
    tokens = tokens_of(tex.strip())
    if not is_displayed:
        rows = [_plainer(_take_tag(row, tags)[0]) for row in rows_of(tokens)]
        return [_gathered(list(map(joined, rows)))]
    if WITH_ROWS.fullmatch(tokens[0]) and all(list(accumulate(map(nesting, tokens)))[:-1]):
        opening, *tokens, closing = tokens
        if "gather" not in opening:
            return [opening + _aligned(rows_of(tokens), tags) + closing]
    equations = [equation for row in rows_of(tokens) for equation in _equations(row, tags)]
    lines = [_numbered(*equation) for equation in equations]
    return list(filter(str.strip, lines)) if any(number for _, number in equations) else [_gathered(lines)]


def _gathered(rows: list[str]) -> str:
    return rows[0] if len(rows) == 1 else "".join([r"\begin{gathered}", r"\\".join(rows), r"\end{gathered}"])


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
    lines = []
    for cell, formula in found:
        with naming(cell.place):
            is_displayed = DISPLAYED in classes(formula)
            lines += [(cell, formula, tex) for tex in _for_pandoc(tex_of(formula), is_displayed, tags)]
    wanted = []
    for cell, formula, tex in lines:
        with naming(cell.place):
            wanted.append((_with_references(tex, tags), DISPLAYED in classes(formula)))
    for (cell, formula, _), typst in zip(lines, formulas_as_typst(wanted)):
        if typst is None:
            raise ValueError(
                f"{cell.place}: This formula cannot be set on paper: {tex_of(formula).strip()[:300]} "
                "Look for a misspelt command or a missing brace, or write it with the commands of amsmath."
            )
        formula["typst"] = f"{formula.get('typst', '')}{typst}"
