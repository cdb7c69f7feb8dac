"""Learning the filters from an excerpt: by the papers' method alone, or with the stages that they lack."""

from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..derivation.scale import minimal_distortion
from ..methods.alignment import align
from ..methods.cggmm import CGGMM
from ..methods.filters import to_filters
from ..methods.loop import Fit, Loop, Settings
from ..methods.model import SourceModel
from .averaging import average_filters
from .band import observe
from .bass import mend_bass
from .excerpt import Excerpt
from .fine_spectrum import FineSpectrum
from .gain_limit import limit_gains
from .hum import remove_tones
from .lone import dither_if_one_source
from .plan import Plan
from .progress import Progress
from .refinement import Tick, cancel_leaks, fit_in_rounds, n_iterations
from .result import Demixer


@dataclass(frozen=True)
class Task:
    """What is to be learnt. A user's own model is not `by_name`, and a user's start is not `warm`."""

    model: SourceModel
    settings: Settings
    by_name: bool
    warm: bool
    plan: Plan
    n_outputs: int
    reference: int


class Learnt(NamedTuple):
    fit: Fit
    demixer: Demixer
    is_speech: bool


def learn_plainly(excerpt: Excerpt, task: Task, progress: Progress) -> Learnt:
    """The papers' method alone: one fit, and the talkers' scale restored."""
    tick = progress.ticker(task.settings.n_iter)
    band = observe(excerpt, task.plan.stft, task.n_outputs, task.settings.floor)
    fit = Loop(band.R, task.model, band.settings_within(task.settings)).run(tick)
    W = band.extend(fit.W)
    scaled = minimal_distortion(W, task.reference)[:, : task.n_outputs]
    fit = Fit(W[:, : task.n_outputs], fit.cost, fit.model)
    return Learnt(fit, Demixer(scaled, task.plan.stft), is_speech=True)


def _refine(excerpt: Excerpt, task: Task, stft: STFT, is_speech: bool, tick: Tick) -> tuple[Fit, NDArray]:
    """One fit in the frames of `stft`, and the filters that the later stages make of it."""
    band = observe(excerpt, stft, task.n_outputs, task.settings.floor)
    fit = fit_in_rounds(band.R, task.model, band.settings_within(task.settings), task.warm, tick)
    W = aligned = band.extend(fit.W)
    if not isinstance(task.model, CGGMM):  # cruder priors let bins slip again
        aligned = band.extend(align(fit.W, band.R))
    del band  # the largest arrays of all

    filters = to_filters(minimal_distortion(aligned, task.reference)[:, : task.n_outputs])
    first_round, *later_rounds = task.plan.leak_rounds
    filters = cancel_leaks(excerpt, filters, first_round, tick)
    for leak_round in later_rounds:
        if is_speech:  # in music, it would take a chord for one voice's harmonics
            filters = mend_bass(excerpt, filters)
        filters = cancel_leaks(excerpt, filters, leak_round, tick)
    filters = limit_gains(excerpt.audio, filters, frame=2 * later_rounds[-1].frame)
    return Fit(W[:, : task.n_outputs], fit.cost, fit.model), filters


def learn_refined(excerpt: Excerpt, task: Task, progress: Progress) -> Learnt:
    """The papers' method, among the stages that they lack."""
    plan = task.plan
    # A start, or a model that the user has trained, suits only one length of frame.
    second_stft = plan.second_stft if task.warm and task.by_name else None
    n_steps = n_iterations(task.settings, task.warm) + sum(each.sweeps for each in plan.leak_rounds)
    tick = progress.ticker(2 * n_steps if second_stft else n_steps)

    spectrum = FineSpectrum(excerpt)
    is_speech = not spectrum.is_music()
    excerpt = remove_tones(excerpt, spectrum)
    excerpt = dither_if_one_source(excerpt, plan.lone_seconds)
    fit, filters = _refine(excerpt, task, plan.stft, is_speech, tick)
    if second_stft:
        _, second_filters = _refine(excerpt, task, second_stft, is_speech, tick)
        filters = average_filters(excerpt, filters, second_filters)
    return Learnt(fit, Demixer(fit.W, plan.stft, filters), is_speech)
