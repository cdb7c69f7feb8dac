"""The one harness, under `compare` and `replicate` alike: run methods on scenes in parallel, and score."""

import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pickle import PicklingError

from numpy.typing import NDArray
from tqdm.auto import tqdm

from ..acoustics.rooms import Scene
from ..acoustics.scores import Scores, score
from .tables import Row


@dataclass(frozen=True, eq=False)
class Outputs:
    """A method's `sources`, the same at some `earlier` iterations, and any `details` for a table."""

    sources: NDArray
    earlier: Mapping[int, NDArray] = field(default_factory=dict)
    details: Row = field(default_factory=dict)


Separator = Callable[[Scene], Outputs]


@dataclass(frozen=True, eq=False)
class Task:
    """A scene, or a function that makes it in the worker, and the separators to run on it."""

    scene: Scene | Callable[[], Scene]
    separators: Sequence[Separator]
    dry_references: bool = False


@dataclass(frozen=True, eq=False)
class Outcome:
    """The scores `before` and `after` one run. After a `failure` they are the same: nothing was separated.

    A failure is its error's kind and message. `warnings` holds the first message of each kind.
    `seconds` is how long the method ran, by the clock, without the scoring.
    """

    before: Scores
    after: Scores
    earlier: Mapping[int, Scores] = field(default_factory=dict)
    details: Row = field(default_factory=dict)
    failure: tuple[str, str] | None = None
    warnings: Mapping[str, str] = field(default_factory=dict)
    seconds: float = 0


def _attempt(separator: Separator, scene: Scene, before: Scores) -> Outcome:
    """One run. Its error and its warnings are kept, since nobody would see them in a worker."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        for kind in (UserWarning, RuntimeWarning):
            warnings.simplefilter("always", kind)
        started = time.perf_counter()
        try:
            try:
                outputs = separator(scene)
            finally:
                seconds = time.perf_counter() - started
            earlier = {n: score(scene.references, sources) for n, sources in outputs.earlier.items()}
            outcome = Outcome(before, score(scene.references, outputs.sources), earlier, outputs.details)
        except Exception as error:
            outcome = Outcome(before, before, failure=(type(error).__name__, str(error)))
    first_of_each_kind = {w.category.__name__: str(w.message) for w in reversed(caught)}
    return replace(outcome, warnings=first_of_each_kind, seconds=seconds)


def _with_dry_references(scene: Scene) -> Scene:
    if scene.dry is None or scene.dry.shape != scene.references.shape:
        raise ValueError(
            "dry_references needs each talker's voice with no room, as the scene's `dry`, in the shape of "
            "its references. `simulate` and `random_scenes` provide it."
        )
    return replace(scene, references=scene.dry)


def _run_task(number: int, task: Task) -> list[Outcome]:
    try:
        scene = task.scene if isinstance(task.scene, Scene) else task.scene()
        if task.dry_references:
            scene = _with_dry_references(scene)
        before = score(scene.references, scene.mixture[[0] * len(scene.references)])
    except ValueError as error:
        raise ValueError(f"Scene {number} cannot be used. {error}") from error
    return [_attempt(separator, scene, before) for separator in task.separators]


def run_tasks(tasks: Sequence[Task], title: str, jobs: int, progress: bool = True) -> list[list[Outcome]]:
    """For each task, the outcome of each of its separators. `jobs` counts processes: -1 is one a core."""
    from joblib import Parallel, delayed, effective_n_jobs  # slow to import
    from joblib.externals.loky import get_reusable_executor

    jobs = min(effective_n_jobs(jobs), len(tasks))
    try:
        parallel = Parallel(jobs, return_as="generator", max_nbytes=None)
        results = parallel(delayed(_run_task)(number, task) for number, task in enumerate(tasks))
        return list(tqdm(results, title, len(tasks), unit="scene", disable=not progress))
    except PicklingError as error:
        raise ValueError(
            "A method cannot be sent to another process: does it use an open file, a lock or a widget? "
            "Pass jobs=1."
        ) from error
    finally:
        if jobs > 1:  # a worker that lived on would keep running the old text of a module that is edited
            get_reusable_executor(reuse=True).shutdown()
