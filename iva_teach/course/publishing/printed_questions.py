"""The concept questions on paper: each with its options in a list, and then one hidden answer for all."""

from bs4 import Tag

from ..question_cells import OPTION, QUESTION
from .markup import element
from .reading import Cell


def _take_feedback(question: Tag) -> Tag:
    """Leave the stem and the options in `question`, and return the options' feedback."""
    options, feedback = element("ol", type="a"), element("ol", type="a")
    for option in question.select(f":scope > details.{OPTION}"):
        summary = option.extract().select("summary")[0].extract()
        summary.select("b")[0].decompose()  # its letter, which the list gives it
        options.append(element("li", *summary.contents))
        feedback.append(element("li", *option.contents))
    question.append(element("div", *question.contents, options, class_="iva-whole-if-short"))
    return feedback


def set_feedback_apart(cells: list[Cell]) -> None:
    questions = [cell.content[0] for cell in cells if cell.written.metadata.get(QUESTION)]
    answer = element("details")
    for number, question in enumerate(questions, start=1):
        heading = element("p", element("b", f"Question {number}."))
        answer.append(element("div", heading, _take_feedback(question), class_="iva-whole-if-short"))
    if questions:
        questions[-1].append(answer)
