"""No one can tell the right option of our concept questions by its place or its length."""

import pytest
from question_statistics import blind_scores, chance, is_uneven

from iva_teach.course.lessons import LESSONS
from iva_teach.course.questions import QUESTIONS, read_questions

OURS = [question for path in sorted((LESSONS / QUESTIONS).glob("*.md")) for question in read_questions(path)]


def test_a_questions_options_are_of_like_length():
    assert [question.name for question in OURS if is_uneven(question)] == []


def test_guessing_by_place_or_length_scores_about_as_chance_does():
    scores = blind_scores(OURS)
    assert scores == pytest.approx(dict.fromkeys(scores, chance(OURS)), abs=0.1)
