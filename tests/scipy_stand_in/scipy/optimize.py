from itertools import permutations

import numpy as np


def linear_sum_assignment(cost, maximize=False):
    """By trying every one. There must be no more rows than columns."""
    rows, best = np.arange(len(cost)), max if maximize else min
    columns = best(permutations(range(cost.shape[1]), len(rows)), key=lambda order: cost[rows, order].sum())
    return rows, np.array(columns)
