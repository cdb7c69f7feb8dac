"""Can the right option be told by its place or length? `python .tools/question_statistics.py [FILE.md ...]`.

With no file, it looks at all of notebooks/questions/.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from iva_teach.course.lessons import LESSONS
from iva_teach.course.questions import LETTERS, QUESTIONS, Question, read_questions

UNSEEN = re.compile(r"\\(?:math[a-z]+|boldsymbol|text|operatorname|left|right|[,;! ])|[${}^_*`]")
MOST_SPREAD = 1.5  # the longest option, over the shortest
UNNOTICED = 20  # characters, or three words, by which short options may differ in any case


def length(markdown: str) -> int:
    """About as many characters as a reader sees. A TeX command is one."""
    return len(re.sub(r"\\[a-zA-Z]+", "x", UNSEEN.sub("", markdown)))


def is_uneven(question: Question) -> bool:
    lengths = [length(option.text) for option in question.options]
    return max(lengths) > max(MOST_SPREAD * min(lengths), min(lengths) + UNNOTICED)


def chance(questions: list[Question]) -> float:
    return sum(1 / len(question.options) for question in questions) / len(questions)


def blind_scores(questions: list[Question]) -> dict[str, float]:
    """The share that each rule gets right. Among options of one length, it picks at random."""
    rules = [f"place ({letter})" for letter in LETTERS[:4]]
    by_length = {"longest": -1, "second longest": -2, "second shortest": 1, "shortest": 0}
    wins: Counter = Counter()
    for question in questions:
        right = [option.is_right for option in question.options].index(True)
        lengths = [length(option.text) for option in question.options]
        wins[f"place ({LETTERS[right]})"] += 1
        for rule, rank in by_length.items():
            if sorted(lengths)[rank] == lengths[right]:
                wins[rule] += 1 / lengths.count(lengths[right])
    return {rule: wins[rule] / len(questions) for rule in [*rules, *by_length]}


def main(paths: list[Path]) -> None:
    questions = []
    for path in paths:
        for question in read_questions(path):
            questions.append(question)
            lengths = " ".join(f"{length(each.text):3}{' *'[each.is_right]}" for each in question.options)
            print(f"{path.stem[:3]:4}{question.name:36}{lengths}{' uneven' if is_uneven(question) else ''}")
    print(f"\n{len(questions)} questions, with * on the right option. Chance scores {chance(questions):.0%}.")
    for rule, score in blind_scores(questions).items():
        print(f"Always the {rule}: {score:.0%}")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])) or sorted((LESSONS / QUESTIONS).glob("*.md")))
