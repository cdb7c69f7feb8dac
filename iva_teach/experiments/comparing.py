"""`compare`: a fair test of several methods, each on the same scenes. Lesson 13."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from ..acoustics.rooms import Scene
from .comparison import MEASURES, Comparison, Incident
from .harness import Task, run_tasks
from .scenes import Scenes
from .separators import make_separator

OWN_SPEECH = "your own, of unstated origin"


class ComparisonWarning(UserWarning):
    """A method failed or warned on some scenes of a comparison."""


def _named(methods: Any) -> Mapping[str, Any]:
    if isinstance(methods, list | tuple) and all(isinstance(name, str) for name in methods):
        methods = {name: name for name in methods}
    if not isinstance(methods, Mapping) or not methods or not all(isinstance(name, str) for name in methods):
        raise ValueError('Give the methods by name, as in {"mine": MyPrior(), "gauss": "gauss"}.')
    return methods


def _checked(scenes: Any) -> list[Scene]:
    scenes = list(scenes) if isinstance(scenes, Iterable) else []
    if not scenes or not all(isinstance(scene, Scene) for scene in scenes):
        raise ValueError("Give the scenes as random_scenes(40), or as a list of one Scene or more.")
    for number, scene in enumerate(scenes):
        are_audio = all(getattr(audio, "ndim", None) == 2 for audio in (scene.mixture, scene.references))
        if not are_audio or len(scene.mixture) < max(2, len(scene.references)):
            raise ValueError(
                f"Scene {number} cannot be used. Its mixture and references must be arrays, "
                "(channel, sample), with at least two microphones, and one for each talker."
            )
    return scenes


def compare(
    methods: Mapping[str, Any] | Sequence[str],
    scenes: Iterable[Scene],
    *,
    refine: bool = False,
    dry_references: bool = False,
    jobs: int = -1,
    progress: bool = True,
    **options: Any,
) -> Comparison:
    """Run every method on every scene. A notebook shows the result as a table and a plot.

    A run that fails is scored as the unprocessed microphone, and a `ComparisonWarning` says so.

    Parameters
    ----------
    methods : by your name for it, each method: a name in `METHODS`, a prior as for `fit`, either of those
    with its own options as in ("cggmm", {"gamma": 1.5}), or a function (mixture, fs) → sources.
    scenes : from `random_scenes`, or any others.
    refine : run `separate` in place of `fit`. Its extra stages separate well even with a wrong prior.
    jobs : how many processes to use; -1 is one a core.
    options : for all methods but functions: those of `fit`, such as `n_iter`; `frame_seconds`; `overlap`.
    """
    if not isinstance(jobs, Integral) or jobs == 0:
        raise ValueError(f"jobs must be a number of processes, or -1 for one a core, not {jobs!r}.")
    if not isinstance(dry_references, bool):
        raise ValueError(f"dry_references must be True or False, not {dry_references!r}.")
    separators, refined = {}, []
    for name, entry in _named(methods).items():
        try:
            separators[name], refines = make_separator(entry, {"refine": refine, **options})
        except ValueError as error:
            raise ValueError(f"{name!r} cannot be compared. {error}") from error
        if refines:
            refined.append(name)

    if isinstance(scenes, Scenes) and len(scenes):  # the workers simulate these
        tasks = [Task(recipe.scene, [*separators.values()], dry_references) for recipe in scenes.recipes]
        voices = [(recipe.speech, tuple(recipe.cast.names)) for recipe in scenes.recipes]
    else:
        scenes = _checked(scenes)
        tasks = [Task(scene, [*separators.values()], dry_references) for scene in scenes]
        voices = [(scene.speech or OWN_SPEECH, scene.talkers) for scene in scenes]
    by_scene = run_tasks(tasks, "Comparing", jobs, progress)
    outcomes = dict(zip(separators, zip(*by_scene)))

    scores: dict[str, Any] = {measure: {} for measure in MEASURES}
    failures, warned = [], []
    for name, runs in outcomes.items():
        for measure in MEASURES:
            scores[measure][name] = np.array([getattr(run.after, measure).mean() for run in runs])
        for number, run in enumerate(runs):
            if run.failure:
                failures.append(Incident(name, number, *run.failure))
            warned += [Incident(name, number, kind, message) for kind, message in run.warnings.items()]
    speech = "; ".join(dict.fromkeys(source for source, _ in voices))
    all_named = all(names for _, names in voices)
    talkers = sorted({talker for _, names in voices for talker in names}) if all_named else []
    comparison = Comparison(
        **scores,
        speech=speech,
        talkers=tuple(talkers),
        refined=tuple(refined),
        failures=tuple(failures),
        warnings=tuple(warned),
        seconds={name: np.array([run.seconds for run in runs]) for name, runs in outcomes.items()},
        dry_references=dry_references,
    )
    for sentence in comparison.troubles():
        warnings.warn(sentence, ComparisonWarning, stacklevel=2)
    return comparison
