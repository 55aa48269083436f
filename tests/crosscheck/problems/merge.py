import numpy as np


def expected(a, b, m, n):
    return {"c": np.sort(np.concatenate([a[:m], b[:n]]))}
