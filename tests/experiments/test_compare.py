"""`compare`, against mir_eval and SciPy, and with methods that misbehave."""

import re
import sys
import threading
from dataclasses import replace
from importlib import import_module, reload
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from mir_eval.separation import bss_eval_sources
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from numpy.testing import assert_allclose
from scipy import signal, stats

import iva_teach as iva
from iva_teach.course.running import execute
from iva_teach.experiments import harness

QUICK = {"n_iter": 8, "jobs": 1, "progress": False}
GAUSSIAN = """
import numpy as np

class Gaussian:
    def update(self, power):
        self.variance = power.mean(axis=1, keepdims=True)

    def cost(self, power):
        return (np.log(np.pi * self.variance) + power / self.variance).mean(axis=2).sum()

    def weights(self, power):
        return 1 / self.variance
"""
namespace = {}
exec(GAUSSIAN, namespace)
Gaussian = namespace["Gaussian"]


@pytest.fixture(scope="module")
def scenes():
    return iva.random_scenes(3, seconds=2, seed=1, room=iva.Room())


@pytest.fixture(scope="module")
def table(scenes):
    methods = {"mine": Gaussian(), "gauss": "gauss", "laplace": "laplace"}
    return iva.compare(methods, scenes, **QUICK)


@pytest.mark.filterwarnings("ignore:mir_eval")
def test_scores_are_mir_evals_of_the_unrefined_fit(table, scenes):
    scene = scenes[1]
    stft = signal.ShortTimeFFT(signal.get_window("hann", 4096), 2048, scene.fs)
    X = stft.stft(scene.mixture)
    W = iva.fit(X, "laplace", n_iter=8).W
    Y = np.einsum("fk,fkm,mft->kft", np.linalg.inv(W)[:, 0], W, X)
    expected = np.mean(bss_eval_sources(scene.references, stft.istft(Y, k1=32000))[:3], axis=1)
    assert_allclose(
        [scores["laplace"][1] for scores in (table.sdr, table.sir, table.sar)], expected, atol=0.01
    )


@pytest.mark.parametrize("measure", ["sdr", "sir"])
def test_the_interval_is_scipys_paired_one(table, measure):
    a, b = (getattr(table, measure)[name] for name in ("mine", "laplace"))
    expected = (np.mean(a - b), *stats.ttest_rel(a, b).confidence_interval(0.95))
    assert_allclose(table.difference("mine", "laplace", measure), expected)
    assert table.difference("mine", "laplace") == table.difference("mine", "laplace", "sdr")


def test_one_means_interval_is_scipys(table):
    sirs = table.sir["laplace"]
    expected = (sirs.mean(), *stats.ttest_1samp(sirs, 0).confidence_interval(0.95))
    assert_allclose(table.mean("laplace", "sir"), expected)


@pytest.mark.filterwarnings("ignore::iva_teach.ComparisonWarning")
def test_each_method_is_charged_its_own_time_and_not_the_scoring(scenes, monkeypatch):
    clock = SimpleNamespace(now=0)

    def taking(seconds, function):
        def slow(*arguments):
            clock.now += seconds
            return function(*arguments)

        return slow

    monkeypatch.setattr(harness, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    monkeypatch.setattr(harness, "score", taking(100, iva.score))
    methods = {"idle": taking(2, lambda mixture, fs: mixture), "failing": taking(5, lambda *_: 1 / 0)}
    result = iva.compare(methods, scenes[:2], **QUICK)
    assert result.seconds["idle"].tolist() == [2, 2]
    assert result.difference("failing", "idle", "seconds") == (3, 3, 3)


def test_dry_references_reward_the_removal_of_echoes(rng):
    talkers, responses = rng.normal(size=(2, 8000)), np.zeros((2, 2, 1001))
    responses[..., 0] = responses[..., 1000] = 1  # one echo, as loud as the direct sound
    scene = iva.simulate(talkers, responses=responses)
    methods = {"dry": lambda *_: talkers, "echoing": lambda *_: scene.references}
    assert iva.compare(methods, [scene], **QUICK).differences("echoing", "dry") > 50
    result = iva.compare(methods, [scene], dry_references=True, **QUICK)
    assert result.sdr["dry"] > 50 and abs(result.sdr["echoing"]) < 2
    assert "References: dry." in repr(result)
    with pytest.raises(ValueError, match="Scene 0 cannot be used. dry_references needs"):
        iva.compare(methods, [replace(scene, dry=None)], dry_references=True, **QUICK)


def test_a_users_prior_runs_as_the_built_in_one_does(table):
    assert_allclose(table.sdr["mine"], table.sdr["gauss"], atol=1e-6)
    assert not np.allclose(table.sdr["mine"], table.sdr["laplace"], atol=0.1)
    assert table.failures == table.warnings == table.refined == ()


@pytest.mark.filterwarnings("ignore::iva_teach.ComparisonWarning", "ignore::iva_teach.RecordingWarning")
def test_refining_and_other_options_are_as_asked(scenes):
    options = {"n_iter": 3, "frame_seconds": 0.128, "overlap": 0.75, "floor": 1e-3, "gamma": 1.5}
    methods = {"plain": ("cggmm", options), "refined": ("gauss", {"refine": True, "n_iter": 2})}
    table, scene = iva.compare(methods, scenes[:1], **QUICK), scenes[0]
    stft = iva.STFT(2048, 512)
    X = stft.forward(scene.mixture)
    W = iva.fit(X, n_iter=3, floor=1e-3, gamma=1.5).W
    plain = stft.inverse(np.einsum("fk,fkm,mft->kft", np.linalg.inv(W)[:, 0], W, X), 32000)
    refined = iva.separate(scene.mixture, scene.fs, "gauss", n_iter=2).sources
    for name, sources in {"plain": plain, "refined": refined}.items():
        assert_allclose(table.sdr[name], iva.score(scene.references, sources).sdr.mean(), atol=1e-3)
    assert "Refined: refined." in repr(table)


@pytest.mark.filterwarnings("ignore:fragile warned")
def test_a_failure_stays_in_the_mean_and_is_reported(table, scenes):
    unlucky = scenes[1]

    def fragile(mixture, fs):
        if np.array_equal(mixture, unlucky.mixture):
            raise ZeroDivisionError("bad luck")
        return iva.separate(mixture, fs, "gauss", refine=False, n_iter=8).sources

    with pytest.warns(iva.ComparisonWarning, match="fragile failed on 1 of 3 scenes.*scene 1.*bad luck"):
        result = iva.compare({"fragile": fragile, "gauss": "gauss"}, scenes, **QUICK)
    assert result.failures == (("fragile", 1, "ZeroDivisionError", "bad luck"),)
    unprocessed = iva.score(unlucky.references, unlucky.mixture[[0, 0]]).sdr.mean()
    assert result.sdr["fragile"][1] == pytest.approx(unprocessed)
    assert_allclose(result.sdr["gauss"], table.sdr["gauss"])
    lost = (unprocessed - table.sdr["gauss"][1]) / 3
    assert lost < -1 and result.difference("fragile", "gauss")[0] == pytest.approx(lost, abs=0.3)
    assert "bad luck" in repr(result) and "bad luck" in result._repr_html_()


def test_bad_outputs_are_failures_and_no_run_can_change_another(table, scenes):
    class NotANumber(Gaussian):
        def weights(self, power):
            return np.nan * power

    def vandal(mixture, fs):
        mixture *= 0
        return mixture

    methods = {"nan": NotANumber(), "vandal": vandal, "none": lambda *_: None, "short": lambda x, _: x[:, :9]}
    prior = Gaussian()
    with pytest.warns(iva.ComparisonWarning):
        result = iva.compare(methods | {"mine": prior}, [scenes[0]], **QUICK)
    assert [failure.method for failure in result.failures] == list(methods)
    assert result.sdr["mine"][0] == pytest.approx(table.sdr["mine"][0]) and vars(prior) == {}
    with pytest.raises(ValueError, match="One scene gives no interval"):
        result.difference("mine", "nan")


def test_a_notebooks_class_runs_in_other_processes_and_its_warning_comes_back(table, tmp_path):
    cells = [
        "import ipywidgets\nwidgets = []\nipywidgets.Widget.on_widget_constructed(widgets.append)\n"
        + GAUSSIAN
        + "class UpsideDown(Gaussian):\n    def weights(self, power): return self.variance",
        "import iva_teach as iva\nscenes = iva.random_scenes(3, seconds=2, seed=1, room=iva.Room())",
        "table = iva.compare({'mine': Gaussian(), 'wrong': UpsideDown()}, scenes, n_iter=8, jobs=2)\ntable",
        "print(*table.sdr['mine'])",
        "result = iva.separate(scenes[0].mixture, 16000, n_iter=2, progress=True)",
        "print(*(widget.bar_style for widget in widgets if hasattr(widget, 'bar_style')))",
    ]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    execute(NotebookClient(notebook, timeout=300), tmp_path)
    stderr = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", ()))
    assert "wrong warned on 3 of 3 scenes" in stderr and "%|" not in stderr
    assert notebook.cells[5].outputs[0].text.split() == ["success", "success"]
    shown = notebook.cells[2].outputs[-1]
    assert all(part in shown.data["text/html"] for part in ("<table", "<img", "DescentWarning", "synthetic"))
    assert_allclose(np.array(notebook.cells[3].outputs[0].text.split(), float), table.sdr["mine"], atol=1e-6)


@pytest.mark.slow
def test_an_edited_module_is_not_run_from_its_old_text(scenes, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for message in ("first", "the second"):
        text = f"def method(mixture, fs):\n    raise KeyError({message!r})"
        (tmp_path / "students_module.py").write_text(text, encoding="utf-8")
        method = reload(import_module("students_module")).method
        with pytest.warns(iva.ComparisonWarning, match=message):
            iva.compare({"mine": method}, scenes, jobs=2, progress=False)
    del sys.modules["students_module"]


def test_a_method_that_cannot_be_sent_is_explained(scenes):
    lock = threading.Lock()
    with pytest.raises(ValueError, match="jobs=1"):
        iva.compare({"mine": lambda mixture, fs: lock and mixture}, scenes, jobs=2, progress=False)


def test_the_docs_example_takes_ten_lines_on_real_talkers(shared_data, capsys):
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```py\n(.*?)```", page, re.DOTALL)
    assert len(example.splitlines()) <= 10
    smaller = example.replace("40, seconds=10", "2, seconds=2").replace("n_iter=50", "n_iter=5, jobs=1")
    assert smaller.count("seconds=2") == smaller.count("jobs=1") == 1
    exec(smaller, {"Gaussian": Gaussian})
    printed = capsys.readouterr().out
    assert "LibriSpeech" in printed and len(re.findall(r"\[[+−][\d.]+, [+−][\d.]+\]", printed)) == 3


def test_the_result_says_which_speech_it_used(table, scenes):
    assert table.speech == "the bundled synthetic voices" and "says little about other voices" in repr(table)
    talkers = [iva.voice(name, 2) for name in iva.VOICES[:2]]
    spare_microphone = iva.simulate(talkers, room=iva.Room(n_mics=3), snr_db=40)
    mixed = iva.compare(["gauss"], [scenes[0], spare_microphone], **QUICK)
    assert mixed.speech == "the bundled synthetic voices; your own, of unstated origin"
    assert mixed.talkers == mixed.failures == ()


@pytest.mark.parametrize(
    "methods, options, message",
    [
        ({}, {}, "by name"),
        ("gauss", {}, "by name"),
        ([Gaussian()], {}, "by name"),
        ({"mine": Gaussian}, {}, "'mine' cannot be compared.*not a class"),
        ({"mine": "guass"}, {}, "Unknown method 'guass'"),
        ({"mine": threading.Lock()}, {}, "needs a copy"),
        ({"mine": ("gauss", 3)}, {}, "dictionary"),
        ({"mine": (print, {"n_iter": 3})}, {}, "no options"),
        (["gauss"], {"n_iters": 3}, "no option 'n_iters'"),
        (["gauss"], {"n_iter": -1}, "n_iter"),
        (["gauss"], {"overlap": 1}, "overlap"),
        (["gauss"], {"refine": "no"}, "True or False"),
        (["gauss"], {"dry_references": "no"}, "True or False"),
        (["gauss"], {"jobs": 0}, "jobs"),
    ],
)
def test_bad_methods_and_options_are_refused_before_any_run(methods, options, message, scenes):
    with pytest.raises(ValueError, match=message):
        iva.compare(methods, scenes, **options)


def test_bad_scenes_and_names_are_refused(table, scenes):
    scene = scenes[0]
    for bad in ([], scenes[:0], scene, 40, [scene.mixture]):
        with pytest.raises(ValueError, match="Give the scenes"):
            iva.compare(["gauss"], bad, **QUICK)
    for bad in (replace(scene, mixture=scene.mixture[:1]), replace(scene, references=0 * scene.references)):
        with pytest.raises(ValueError, match="Scene 1 cannot be used"):
            iva.compare(["gauss"], [scene, bad], **QUICK)
    with pytest.raises(ValueError, match="Choose from 'mine', 'gauss'"):
        table.difference("mine", "ilrma")
    with pytest.raises(ValueError, match="Choose from sdr"):
        table.difference("mine", "gauss", "speech")
