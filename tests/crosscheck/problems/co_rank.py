import numpy as np


def expected(a, b, m, n):
    from_a = np.argsort(np.concatenate([a[:m], b[:n]]), kind="stable") < m
    return {"ranks": np.concatenate([[0], np.cumsum(from_a)])}
