"""The replication: its speech, its runs, its statistics, the command, and the page that reports it."""

import csv
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy import stats
from scipy.signal import resample_poly

import iva_teach as iva
from iva_teach.acoustics.recordings import RECORDINGS, OutOfReach
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.experiments import claims, published, simulations
from iva_teach.experiments.corpus import casts, load_talkers
from iva_teach.experiments.tables import per_mixture, read_table, select, write_table
from iva_teach.experiments.trial import GU, TANG, Separator, Trial
from iva_teach.views import replication

PAGE = Path(__file__).parents[1] / "docs" / "replication.md"
NAMES = ["007", "1e5", "=1+1", "Zoë, 3-4"]


def save(path, audio, fs=16000):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, audio, fs)


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    """Four talkers of 6 s, kept as untidily as people keep them."""
    folder = tmp_path_factory.mktemp("speech")
    a, b, c, d = (0.5 * iva.voice(name, 6) for name in iva.VOICES[:4])
    save(folder / NAMES[0] / "left silent.WAV", np.outer(resample_poly(a, 441, 160), [0, 1]), 44100)
    save(folder / NAMES[1] / "chapter" / "1.flac", b[:40000])
    save(folder / NAMES[1] / "chapter" / "2.flac", resample_poly(b[40000:], 1, 2), 8000)
    save(folder / NAMES[2] / "late.wav", np.concatenate([np.zeros(160000), c]))
    save(folder / NAMES[3] / "offset.wav", d + 0.1)
    save(folder / "short" / "word.wav", a[:16000])
    save(folder / "mute" / "silence.wav", np.zeros(96000))
    for stray in (
        "README.txt",
        f"{NAMES[0]}/transcript.txt",
        f"{NAMES[0]}/broken.wav",
        f"{NAMES[0]}/._a.wav",
    ):
        (folder / stray).write_text("not audio", encoding="utf-8")
    return folder


def test_an_untidy_folder_gives_each_talker_at_16_khz(speech, capsys):
    talkers = load_talkers(speech)
    assert list(talkers) == NAMES
    for loaded, name in zip(talkers.values(), iva.VOICES):
        assert len(loaded) == 96000 and abs(loaded.mean()) < 1e-3
        assert np.corrcoef(loaded, iva.voice(name, 6))[0, 1] > 0.9
    printed = capsys.readouterr().out
    assert "not audio: 3" in printed and "under 4 s of speech: 2" in printed


def test_too_few_talkers_are_refused_before_anything_is_written(speech, tmp_path):
    with pytest.raises(ValueError, match="subfolder of their own"):
        replication.replicate_and_plot(tmp_path / "out", speech=speech / NAMES[0])
    with pytest.raises(ValueError, match="no folder"):
        replication.replicate_and_plot(tmp_path / "out", speech=speech / "absent")
    assert not (tmp_path / "out").exists()


def test_earlier_results_are_refused_before_the_speech_is_read(tmp_path):
    (tmp_path / "gu_fig3.png").write_bytes(b"mine")
    with pytest.raises(FileExistsError, match="--overwrite"):
        replication.replicate_and_plot(tmp_path, speech=tmp_path / "absent")
    with pytest.raises(NotADirectoryError, match="is a file"):
        replication.replicate_and_plot(tmp_path / "gu_fig3.png", overwrite=True)
    with pytest.raises(ValueError, match="--jobs"):
        replication.replicate_and_plot(tmp_path, jobs=0, overwrite=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_training_speech_is_apart_from_the_mixture():
    talkers = {str(n): np.arange(n * 16000.0) for n in (5, 14, 15, 16, 17)}  # each sample holds its place
    for cast in islice(casts(talkers, 3, 10, spare=4), 10):
        assert len(set(cast.names) - {"5"}) == 3
        for mixed, spare in zip(cast.mixed(), cast.spare()):
            assert len(mixed) == 160000 and len(spare) >= 64000
            assert not np.isin(spare, mixed).any()


def test_short_talkers_shorten_the_mixtures_and_take_equal_turns():
    talkers = {name: np.ones(7 * 16000) for name in "abcdef"}
    drawn = list(islice(casts(talkers, 3, 10, spare=4), 8))
    assert {(len(cast.mixed()[0]), cast.spare().shape) for cast in drawn} == {(80000, (2, 32000))}
    assert set(Counter(name for cast in drawn for name in cast.names).values()) == {4}


@pytest.fixture(scope="module")
def trial(speech):
    cast = next(casts(load_talkers(speech), 2, 3))
    return Trial("Exp. 1", cast, iva.Room(), (45, 135), TANG.capped(5), [("cggmm/paper/1.6", 0, True)])


def test_a_trial_reports_what_fit_and_score_give(trial):
    (row,) = trial.rows()
    scene, stft = iva.simulate(trial.cast.mixed()), iva.STFT()
    X = stft.forward(scene.mixture)
    for n_iter in (2, 5):
        W = iva.fit(X, start="paper", gamma=1.6, n_iter=n_iter).W
        scores = iva.score(
            scene.references, stft.inverse(demix(minimal_distortion(W), X), 48000), scene.mixture
        )
        assert row["curve"][n_iter] == pytest.approx(scores.sir_improvement.mean(), abs=0.006)
    assert row["sdr_improvement"] == pytest.approx(scores.sdr_improvement.mean(), abs=0.006)
    assert (row["iterations"], row["pi_source_1"]) == (5, 0.5)


def test_each_paper_has_its_own_ilrma():
    scene = iva.demo_scene(seconds=2)
    tang, gu = (Separator(scene, protocol).loop("ilrma") for protocol in (TANG, GU))
    assert tang.model.basis.shape == (2, 2049, 10) and np.allclose(tang.power.mean(-1), 1)
    assert gu.model.basis.shape == (2, 1025, 2) and np.allclose(gu.W, np.eye(2))
    assert np.abs(gu.model.basis - 1).max() <= 0.001


def test_talkers_names_stay_text(trial, tmp_path):
    (row,) = trial.rows()
    assert row["talkers"] == "[{}] [{}]".format(*trial.cast.names)
    write_table(tmp_path / "t.csv", rows := [{"talkers": f"[{name}]", "sir": 1.5} for name in NAMES])
    assert read_table("t", tmp_path) == rows


def test_swapped_share_finds_a_swapped_band():
    references, stft = iva.demo_scene(seconds=3).references, iva.STFT()
    S, high = stft.forward(references), stft.frequencies(16000) > 5000
    S[:, high] = S[::-1, high]
    assert published.swapped_share(references, stft.inverse(S, 48000), 16000) == pytest.approx(0.5, abs=0.01)


def test_interval_is_that_of_the_paired_t_test():
    a, b = np.random.default_rng(0).normal(size=(2, 9))
    assert claims.interval(a - b)[1:] == pytest.approx(tuple(stats.ttest_rel(a, b).confidence_interval()))


@pytest.mark.parametrize(
    ("low", "high", "claimed", "expected"),
    [
        (0.1, 2, claims.POSITIVE, "replicates"),
        (-0.1, 2, claims.POSITIVE, "cannot be told"),
        (-2, -0.1, claims.POSITIVE, "does not"),
        (-0.5, 0.9, claims.SIMILAR, "replicates"),
        (-3, 3, claims.SIMILAR, "cannot be told"),
        (1.1, 3, claims.SIMILAR, "does not"),
    ],
)
def test_verdict(low, high, claimed, expected):
    assert claims.verdict(low, high, claimed) == expected


def test_more_seeds_are_neither_more_mixtures_nor_more_weight():
    runs = [(1, 6, 5), (0, 6, 0), (0, 10, 3), (0, 10, 4), (0, 10, 5)]
    rows = [{"condition": "a", "mixture": m, "level_db": level, "sir_improvement": x} for m, level, x in runs]
    assert per_mixture(rows).tolist() == [2, 5]


def test_settling_waits_for_the_last_excursion():
    curve = {2: 9.9, 5: 3, 10: 9.2, 20: 10}
    points = [
        {"condition": "a", "mixture": 0, "method": "m", "iteration": n, "sir_improvement": sir}
        for n, sir in curve.items()
    ]
    assert claims.settling(points, "m").tolist() == [10]


def test_the_shipped_run_is_the_full_one():
    size = simulations.FULL
    mixtures = {"tang_fig2": size.fig2, "tang_fig3": size.fig3, "tang_fig4": size.fig4}
    mixtures |= {"tang_table2": size.table2, "gu_fig2_3": 4 * size.per_layout, "gu_fig4": 4 * size.per_layout}
    for name, n in mixtures.items():
        values = per_mixture(read_table(name))
        assert len(values) == n and np.isfinite(values).all()


def page_rows():
    lines = PAGE.read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]


def test_the_page_gives_every_verdict_of_the_shipped_run_and_no_other():
    judged, expected = claims.verdicts(), {}
    assert [row["verdict"] for row in judged] == [row["verdict"] for row in read_table("verdicts")]
    for row in judged:
        ours = f"{row['mean']:g}" + (f" [{row['low']:g}, {row['high']:g}]" if row["mixtures"] > 1 else "")
        start = [row["where"], row["claim"], row["in_paper"], str(row["mixtures"])]
        expected.setdefault(row["claim"], start).extend([ours.replace("-", "−"), row["verdict"]])
    on_page = [row for row in page_rows() if row[-1] in ("replicates", "does not", "cannot be told")]
    assert on_page == list(expected.values())


def test_the_page_gives_the_scores_on_the_published_mixtures():
    rows = read_table("published")
    for label in published.ALL_METHODS:
        cells = [f"`{label}`"]
        for case in RECORDINGS:
            (ours,) = select(rows, condition=case, by="us", method=label)
            theirs = select(rows, condition=case, by="authors", method=label.removesuffix("/paper"))
            cells.append(f"{ours['sir']:.1f}" + "".join(f" ({row['sir']:.1f})" for row in theirs))
        assert cells in page_rows()


def test_the_shipped_run_is_what_the_code_gives(shared_data):
    cast = next(casts(load_talkers(shared_data / "speech"), 2, 10))
    (row,) = Trial("Exp. 2", cast, iva.Room(), (45, 60), TANG, [("gauss", 0, False)]).rows()
    (shipped,) = select(read_table("tang_fig3"), condition="Exp. 2", mixture=0, method="gauss")
    assert row["talkers"] == shipped["talkers"]
    assert row["sir_improvement"] == pytest.approx(shipped["sir_improvement"], abs=0.1)


@pytest.mark.slow
def test_quick_run_replaces_an_earlier_one_without_the_recordings(speech, tmp_path, monkeypatch, capsys):
    def out_of_reach(case):
        raise OutOfReach

    monkeypatch.setattr(replication, "recording", out_of_reach)
    for name in ("tang_fig5.csv", "tang_fig3.csv", "notes.txt"):
        (tmp_path / name).write_text("earlier", encoding="utf-8")
    replication.replicate_and_plot(tmp_path, speech=speech, quick=True, jobs=2, overwrite=True)
    assert capsys.readouterr().out.count("out of reach") == 1
    simulated = {name for name in replication.FILES if not name.startswith(("published", "tang_fig5"))}
    assert {path.name for path in tmp_path.iterdir()} == simulated | {"notes.txt"}
    with (tmp_path / "tang_fig3.csv").open(encoding="utf-8-sig", newline="") as file:
        talkers = " ".join(row["talkers"] for row in csv.DictReader(file))
    assert all(f"[{name}]" in talkers for name in NAMES)


@pytest.mark.slow
def test_quick_run_writes_every_file(shared_data, tmp_path):
    replication.replicate_and_plot(tmp_path, quick=True, jobs=1)
    assert {path.name for path in tmp_path.iterdir()} == set(replication.FILES)
    rows = read_table("published", tmp_path)
    assert np.isfinite([row["sir"] for row in rows]).all()
    assert select(rows, by="authors", condition="Exp. 1", method="cggmm")[0]["sir"] == pytest.approx(27.94)
