"""The sheet's last column: which cells of a row a person may fill, and for which task and answer.

With it, a mark that was typed can be told from one of ours, and is never given to other work.
"""

import json
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from ..marking.marks import Mark, Question

HEADING = "marking key"


class Key(NamedTuple):
    """Hashes of the `task` and the `answer`, and what we wrote in the cell if that was not typed."""

    task: str
    answer: str
    ours: str = ""


def is_open(question: Question, mark: Mark) -> bool:
    """Whether a person may give this mark."""
    return question.is_written or mark.points is None


def _hash(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def task_hash(question: Question) -> str:
    return _hash([question.lesson, question.task.split(), float(question.most)])


def answer_hash(mark: Mark) -> str:
    return _hash([[cell.source.strip(), cell.get("attachments") or {}] for cell in mark.answer])


def write_keys(keys: dict[str, Key]) -> str:
    return urlencode({name: "-".join(key).rstrip("-") for name, key in keys.items()})


def read_keys(text: str) -> dict[str, Key]:
    """A key that was damaged fits no task."""
    return {name: Key(*f"{key}--".split("-")[:3]) for name, key in parse_qsl(text.removeprefix("'"))}
