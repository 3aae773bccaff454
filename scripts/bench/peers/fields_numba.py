"""The workloads stencil and pde on Numba, with one thread. Compiling is not timed."""

import sys
from typing import Any

import numpy as np
from common import report, timed
from numba import njit

Array = Any  # with a border of ghost cells


def wrap_border(a: Array) -> None:
    a[0, :], a[-1, :] = a[-2, :], a[1, :]
    a[:, 0], a[:, -1] = a[:, -2], a[:, 1]


wrap = njit(wrap_border)


def stencil(steps: int) -> float:
    u, new = np.zeros((514, 514)), np.zeros((514, 514))
    u[256, 256] = 1000
    for _ in range(steps):
        wrap(u)
        for i in range(1, 513):
            for j in range(1, 513):
                new[i, j] = u[i, j] + 0.2 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j])
        u, new = new, u
    return float(u[256, 256])


def pde(steps: int) -> float:
    u, v = np.ones((258, 258)), np.zeros((258, 258))
    u[120:139, 120:139], v[120:139, 120:139] = 0.5, 0.25
    new_u, new_v = u.copy(), v.copy()
    for _ in range(steps):
        wrap(u)
        wrap(v)
        for i in range(1, 257):
            for j in range(1, 257):
                a, b = u[i, j], v[i, j]
                laplacian_u = u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * a
                laplacian_v = v[i - 1, j] + v[i + 1, j] + v[i, j - 1] + v[i, j + 1] - 4 * b
                new_u[i, j] = a + 0.16 * laplacian_u - a * b * b + 0.035 * (1 - a)
                new_v[i, j] = b + 0.08 * laplacian_v + a * b * b - 0.095 * b
        u, new_u, v, new_v = new_u, u, new_v, v
    return float(v[1:-1, 1:-1].sum())


function, count = {"stencil": (stencil, 400), "pde": (pde, 1000)}[sys.argv[1]]
workload = njit(function)
workload(1)
report(*timed(lambda: workload(count)))
