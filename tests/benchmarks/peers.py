"""The peers' methods, as functions from a spectrogram (K, F, T) and a count of iterations to outputs."""

import numpy as np
from pyroomacoustics import bss
from ssspy.bss.ilrma import GaussILRMA
from ssspy.bss.iva import AuxGaussIVA, AuxLaplaceIVA


def _pyroomacoustics(method, **options):
    def run(X, n_iter):
        np.random.seed(0)  # noqa: NPY002 (its ILRMA draws from the global generator)
        return method(np.ascontiguousarray(X.T), n_iter=n_iter, proj_back=True, **options).T

    return run


def _ssspy(method, update, **options):
    def run(X, n_iter):
        seeded = {"rng": np.random.default_rng(0)} if method is GaussILRMA else {}
        separator = method(spatial_algorithm=update, record_loss=False, **options, **seeded)
        return separator(np.ascontiguousarray(X), n_iter=n_iter)

    return run


PEERS = {
    "pyroomacoustics Laplace": _pyroomacoustics(bss.auxiva, model="laplace"),
    "pyroomacoustics Gauss": _pyroomacoustics(bss.auxiva, model="gauss"),
    "pyroomacoustics ILRMA": _pyroomacoustics(bss.ilrma, n_components=2),
    **{
        f"ssspy {name} {update}": _ssspy(method, update, **options)
        for name, method, options in (
            ("Laplace", AuxLaplaceIVA, {}),
            ("Gauss", AuxGaussIVA, {}),
            ("ILRMA", GaussILRMA, {"n_basis": 2}),
        )
        for update in ("IP", "IP2", "ISS")
    },
}
