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
    """A method failed or warned on some scenes of a comparison.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import warnings
    >>> methods = {"broken": lambda mixture, fs: 1 / 0}
    >>> with warnings.catch_warnings(action="ignore", category=iva.ComparisonWarning):
    ...     result = iva.compare(methods, [iva.demo_scene(seconds=2)], progress=False)
    >>> result.failures
    (Incident(method='broken', scene=0, kind='ZeroDivisionError', message='division by zero'),)
    """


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
    """Run every method on every scene, and score it. A notebook shows the result as a table and a plot.

    A run that raises an error, or gives audio that cannot be scored, stays in every mean with the scores of
    the unprocessed microphone 0. A misspelt method or option is refused before any run. A scene that cannot
    be scored, or a worker that crashes, ends the comparison.

    Parameters
    ----------
    methods : dict, or list of str
        Each method, under your name for it. A list of names from `METHODS` will do too. A method is one of:

        - A name in `METHODS`, or a prior. It runs as `fit` on every bin, followed by projection back to
          microphone 0. Each run gets a copy of the prior, whose class may be defined in a notebook.
        - Either of those with options of its own, as in `("cggmm", {"gamma": 1.5})`. They override the
          shared ones, and may include `refine`.
        - A function `(mixture, fs)`, which returns (source, sample) of the mixture's length.

        Where there are more outputs than talkers, the references pick the best.
    scenes : iterable of Scene
        From `random_scenes`, from `simulate`, or your own.
    refine : bool, default False
        Run `separate` in place of `fit`. Its extra stages separate well even with a wrong prior.
    dry_references : bool, default False
        Score against the voices with no room, so that echoes later than 512 samples count as errors. Without
        this, the references echo, and a method gains little or nothing by removing echoes.
    jobs : int, default -1
        How many processes to use, or -1 for one a core. Use 1 to debug a prior, or to time it undisturbed.
    progress : bool, default True
        Whether to show a bar.
    **options
        For all methods but functions: the options of `fit`, such as `n_iter`, and `frame_seconds` (0.256) and
        `overlap` (0.5). With `refine`, the defaults are those of `separate`.

    Returns
    -------
    Comparison
        Every run's scores and time, with their intervals.

    Warns
    -----
    ComparisonWarning
        Once for each method and each kind of error or warning that it gave.

    Examples
    --------
    >>> import iva_teach as iva
    >>> scenes = iva.random_scenes(2, seconds=2, room=iva.Room())
    >>> methods = {"20 steps": ("gauss", {"n_iter": 20}), "none": lambda mixture, fs: mixture}
    >>> result = iva.compare(methods, scenes, frame_seconds=0.064, jobs=1, progress=False)
    >>> mean, low, high = result.difference("20 steps", "none", "sir")
    >>> mean > 5
    True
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
