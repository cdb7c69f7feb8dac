"""What is wrong with a lecture of ours: in its text, and in its deck as a browser shows it."""

import re
from io import BytesIO
from itertools import pairwise

from PIL import Image

from iva_teach.course.lectures import Taking, Text
from iva_teach.course.lessons import gives_answer_away, is_check, read_notebook
from iva_teach.course.publishing.lecture_slides import look_up_all
from iva_teach.course.publishing.markup import from_markdown
from iva_teach.course.publishing.taking import Excerpt
from iva_teach.course.questions import Question

NUMBER = re.compile(r"\d+\.\d+|\d{2,}")
#: Minutes, and the numbers of lessons and their exercises, are not measurements.
NOT_A_FIGURE = re.compile(
    r"\b(?:minute|lesson|lecture|exercise)s?\s+\d[\d.b]*(?:(?:, \d[\d.b]*)*,? (?:and|or|to) \d[\d.b]*)*"
    r"|\d+ minutes",
    re.IGNORECASE,
)
#: What is wrong with the present slide at the present click. Text is measured as it stands on the screen.
SLIDE_FAULTS = r"""() => {
    const slide = Reveal.getCurrentSlide().querySelector('.iva-slide'), faults = [];
    const body = slide.querySelector('.iva-body'), isLecture = !slide.matches('.iva-flows');
    const frame = slide.getBoundingClientRect(), scale = frame.width / 1280;
    const size = node => parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom;
    const isSeen = node => node.checkVisibility({visibilityProperty: true});
    const isInside = (node, box) => {
        const inner = node.getBoundingClientRect(), outer = box.getBoundingClientRect();
        return inner.top > outer.top - 3 && inner.bottom < outer.bottom + 3
            && inner.left > outer.left - 3 && inner.right < outer.right + 3;
    };
    const least = node => node.closest('.highlight, footer, sub, sup, .iva-example, .iva-value') ? 20
        : node.closest('.iva-frames, .iva-derivation') ? 24 : 28;
    let words = 0;
    for (const node of slide.querySelectorAll(':not(mjx-container *, script, style, option)')) {
        const text = [...node.childNodes].filter(child => child.nodeType === 3).map(child => child.data);
        if (!isSeen(node) || !text.join('').trim()) continue;
        if (size(node) < least(node) - 0.01) faults.push(`text of ${size(node).toFixed(0)} px`);
        if (!isInside(node, slide)) faults.push('it does not fit');
        const apart = '.iva-derivation, .iva-frames, .iva-sounds, .highlight, header, footer, '
            + '.iva-vote li > b';
        const pieces = node.closest(apart) ? [] : text.join(' ').split(/\s+/);
        words += pieces.filter(piece => /[\p{L}\d]/u.test(piece)).length;
    }
    if (isLecture && words > 40) faults.push(`${words} words`);
    for (const formula of [...slide.querySelectorAll('mjx-container > svg')].filter(isSeen)) {
        const pixels = size(formula.parentElement.parentElement) * formula.getBoundingClientRect().width
            / scale / formula.currentCSSZoom / formula.width.baseVal.value;
        if (pixels < 19.5) faults.push(`a formula of ${pixels.toFixed(0)} px`);
    }
    if (body.style.zoom || overflows(body)) faults.push('it does not fit');
    for (const picture of isLecture ? body.querySelectorAll(PICTURES) : []) {
        const {width, height} = drawnSize(picture);
        if (width < 640 && height < 400) faults.push(`a picture only ${width.toFixed(0)} px wide`);
    }
    for (const box of slide.querySelectorAll('.iva-derivation')) {
        const steps = box.querySelectorAll('.iva-step'), count = 1 + box.querySelectorAll('.visible').length;
        const needed = {
            'the first line': steps[0].querySelector('.iva-formula'),
            'the latest line': steps[count - 1].querySelector('.iva-formula'),
            'the reason': steps[count - 1].querySelector('.iva-why'),
            'the question': steps[count]?.querySelector('.iva-ask'),
        };
        for (const [name, part] of Object.entries(needed))
            if (part && !(isSeen(part) && isInside(part, body))) faults.push(`${name} is out of view`);
    }
    const code = [...body.querySelectorAll('pre')].map(code => code.textContent).join();
    if (/\bimport\b|\balt ?=/.test(code)) faults.push('plumbing');
    if (body.querySelector('.iva-answer') && /Predict\./.test(body.firstElementChild.textContent))
        faults.push('an answer beside its question');
    if (body.querySelector('details, a:not([href^="http"])')) faults.push('a closed answer or a dead link');
    return faults;
}"""
#: The faults of a slide at each of its clicks. It is left after the last.
AT_EACH_CLICK = f"""index => {{
    const look = {SLIDE_FAULTS};
    Reveal.slide(index, 0, -1);
    const faults = look();
    while (Reveal.nextFragment()) faults.push(...look());
    return [...new Set(faults)];
}}"""
TAKES_PART_BY_MINUTE_10 = """() => Reveal.getSlides().some(
    slide => slide.dataset.minute <= 10 && slide.querySelector('audio, .iva-frames'))"""


def deck_faults(page, pictures=None):
    """Each slide's faults. `pictures` collects a screenshot of each, unfolded and answered."""
    faults = []
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        faults += [f"slide {index + 1}: {fault}" for fault in page.evaluate(AT_EACH_CLICK, index)]
        if pictures is not None:
            pictures.append(Image.open(BytesIO(page.screenshot())))
    if page.locator("section[data-minute]").count() and not page.evaluate(TAKES_PART_BY_MINUTE_10):
        faults.append("nothing to hear or move by minute 10")
    return faults


def lessons_of(lecture):
    taken = {each.lesson for each in look_up_all(lecture).values() if isinstance(each, Excerpt)}
    return sorted(taken | {lecture.lesson} if lecture.lesson.is_file() else taken)


def _numbers_not_in_lessons(lecture):
    source = " ".join(cell.source for lesson in lessons_of(lecture) for cell in read_notebook(lesson).cells)
    known = set(NUMBER.findall(source))
    for slide in lecture.slides:
        for text in (slide.heading, *slide.parts, slide.notes):
            words = NOT_A_FIGURE.sub("", text.markdown) if isinstance(text, Text) else ""
            for number in sorted(set(NUMBER.findall(words)) - known):
                yield f"{text.place}: {number} is not in the lesson"


def lecture_faults(lecture):
    """What can be told from the text of a lecture and of its lessons, with no run."""
    most_slides, length = (45, 90) if lecture.path.stem == "overview" else (25, 50)
    slides, found, faults = lecture.slides, look_up_all(lecture), []
    if len(slides) > most_slides:
        faults.append(f"{len(slides)} slides")
    for slide in slides:
        if slide.minute is None or not slide.notes.markdown:
            faults.append(f"{slide.heading.place}: no notes, or no minute")
    timed = [slide for slide in slides if slide.minute is not None]
    for earlier, later in pairwise(timed):
        if not earlier.minute < later.minute < length:
            faults.append(f"{later.heading.place}: minute {later.minute} does not rise, or is too late")
    takings = [part for slide in slides for part in slide.parts if isinstance(part, Taking)]
    if sum(isinstance(found[taking], Question) for taking in takings) < 2:
        faults.append("fewer than two votes")
    return faults + list(_numbers_not_in_lessons(lecture))


def _without_spaces(text):
    return "".join(text.split())


def _pieces_of_answer(cell):
    """A solution's lines of code, or the words between the formulas of a written one."""
    if cell.cell_type == "markdown":
        answer = from_markdown(cell.source.rpartition("</summary>")[2]).get_text()
        return re.split(r"\$+[^$]*\$+", answer)
    regions = re.findall(r"BEGIN SOLUTION(.*?)#+ END SOLUTION", cell.source, re.DOTALL)
    return [line.partition("#")[0] for line in "".join(regions).split("\n")]


def answers_in(slides, lessons):
    """The exercises' answers that stand whole on these slides or in their notes."""
    blocks = (block for slide in slides for block in (*slide.blocks, *slide.notes))
    shown = _without_spaces("".join(block.get_text() for block in blocks))
    for lesson in lessons:
        cells = read_notebook(lesson).cells
        for cell, is_private in zip(cells, gives_answer_away(cells)):
            if is_private and not is_check(cell):
                pieces = list(map(_without_spaces, _pieces_of_answer(cell)))
                if any(pieces) and all(piece in shown for piece in pieces):
                    yield f"an answer of {lesson.stem} is in the deck: {cell.source[:60]!r}"
