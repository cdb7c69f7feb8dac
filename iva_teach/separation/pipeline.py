"""`separate`, which reads from top to bottom as its stages."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..methods.cggmm import CGGMM
from ..methods.loop import configure
from ..methods.options import RecordingWarning
from .excerpt import Stretch, find_sound, n_samples, take_excerpt
from .failures import STILL_MIXED
from .learning import Learnt, Task, learn_plainly, learn_refined
from .pieces import Pieces
from .plan import Size, plain_plan, refined_plan
from .progress import Progress, showing_progress
from .result import Separation, levels_db, put_in_order
from .screening import Recording, screen
from .verdict import Verdict, judge

OPTIONS = ("refine", "channels", "n_sources", "reference_mic", "frame_seconds", "overlap")
#: Beside the sources that were asked for, up to this many more outputs take up noise and echo.
SPARE_OUTPUTS = 4


def _tuned(method: Any, options: dict[str, Any]) -> dict[str, Any]:
    """The defaults for a fit that has a warm start before it, under the caller's own options."""
    if method != "cggmm":
        return {"n_iter": 10, "floor": 1e-7} | options
    tuned = {"n_iter": 4, "floor": 1e-7, "gamma": 1.4} | options
    if np.isscalar(tuned["gamma"]):
        tuned.setdefault("n_states", 4)
    if CGGMM(tuned["gamma"]).exponent <= 2:
        tuned.setdefault("update", "ip2")
    return tuned


def _learn_and_judge(
    recording: Recording, sound: list[Stretch], task: Task, n_sources: int | None, progress: Progress
) -> tuple[Learnt, Verdict]:
    """Learn from all the `sound` or, if that is too much, from its typical pieces.

    Those may miss a talker who seldom speaks. Then learn again, from pieces that show every direction.
    """
    learn = learn_refined if task.plan.leak_rounds else learn_plainly

    def attempt(excerpt: list[Stretch], survey: list[Stretch]) -> tuple[Learnt, Verdict]:
        learnt = learn(take_excerpt(recording, excerpt, task.plan), task, progress)
        return learnt, judge(recording, excerpt, survey, learnt, n_sources)

    if n_samples(sound) <= task.plan.excerpt:
        return attempt(sound, sound)
    pieces = Pieces(recording, sound, task.plan)
    learnt, verdict = attempt(pieces.typical(), pieces.survey())
    if verdict.n_well_heard >= (n_sources or task.n_outputs) and verdict.failure != STILL_MIXED:
        return learnt, verdict
    return attempt(pieces.diverse(), pieces.survey())


def separate(
    audio: ArrayLike,
    fs: float,
    method: Any = "cggmm",
    *,
    refine: bool = True,
    channels: Sequence[int] | None = None,
    n_sources: int | None = None,
    reference_mic: int = 0,
    frame_seconds: float | None = None,
    overlap: float | None = None,
    progress: bool | Callable[[float], Any] | None = None,
    **options: Any,
) -> Separation:
    """Separate the talkers in `audio` (channel, sample), recorded at `fs` hertz.

    Parameters
    ----------
    audio : array_like, (channel, sample)
        The recording, with a microphone for each talker. It is not changed.
    fs : float
        The sample rate in hertz.
    method : str or a prior
        One of `METHODS`, or a prior of your own, as for `fit`.
    refine : bool
        Whether to add the stages that the papers lack. False runs the paper's method alone.
    channels : sequence of int, optional
        The microphones to use, counted from 0 in `audio`. By default all.
    n_sources : int, optional
        How many talkers to return, if fewer than the channels.
    reference_mic : int
        The sources are as this channel of `audio` hears them.
    frame_seconds : float, optional
        The STFT's frame. By default 0.256, or less when refining a clip of under nine seconds.
    overlap : float, optional
        The share of a frame that the next one repeats. By default 0.75, or 0.5 without `refine`.
    progress : bool or callable, optional
        Whether to show a bar. By default one appears once the work has taken three seconds. A function
        takes the bar's place, and is called with the share of the work that is done, from 0 to 1.
    **options
        Those of `fit`. With `refine`, their defaults are tuned and `n_iter` is for the last round.

    Returns
    -------
    Separation
        Its `sources` are (source, sample), loudest first, and as long as `audio`. Its `failure` is the
        text of the warning below, or None.

    Raises
    ------
    ValueError
        If the recording cannot be separated with any setting, as when it is mono, or is too long.

    Warns
    -----
    RecordingWarning
        If the separation has probably failed, if only one voice was found, or if a channel is left out.

    Examples
    --------
    >>> import iva_teach as iva
    >>> scene = iva.demo_scene(seconds=3)
    >>> result = iva.separate(scene.mixture, scene.fs)
    >>> result.sources.shape
    (2, 48000)
    >>> print(iva.score(scene.references, result.sources).sir.min() > 15)
    True
    """
    make_plan = plain_plan
    if refine:
        make_plan, options = refined_plan, _tuned(method, options)
    model, settings = configure(method, options, OPTIONS)

    # Screen the recording, and plan the work. All that is refused is refused here.
    recording = screen(audio, fs, channels, n_sources, reference_mic)
    n_channels = n_outputs = len(recording.channels)
    if n_sources is not None:
        n_outputs = min(n_channels, n_sources + SPARE_OUTPUTS, max(n_sources, model.most_sources))
    sound = find_sound(recording)
    size = Size(fs, n_samples(sound) / fs, n_channels, n_outputs, model.n_arrays, recording.audio.size)
    plan = make_plan(size, frame_seconds, overlap)
    task = Task(
        model, settings, isinstance(method, str), "start" not in options, plan, n_outputs, recording.reference
    )

    # Learn from an excerpt, judge the outputs on it, and filter the whole.
    with showing_progress(progress) as bar:
        (fit, demixer, _), verdict = _learn_and_judge(recording, sound, task, n_sources, bar)
        sources = demixer.only(verdict.kept).apply(recording, bar.applied)

    levels = levels_db(sources, recording)
    loudest_first: NDArray = np.argsort(-levels)
    put_in_order(sources, loudest_first)
    order = verdict.kept[loudest_first]
    if verdict.failure:
        warnings.warn(verdict.failure, RecordingWarning, stacklevel=2)
    return Separation(
        sources=sources,
        fs=fs,
        channels=recording.channels,
        levels=levels[loudest_first],
        is_talker=verdict.is_talker[order],
        failure=verdict.failure,
        W=fit.W,
        cost=fit.cost,
        model=fit.model,
        order=order,
        _demixer=demixer.only(order),
        _n_channels=len(recording.audio),
    )
