import numpy as np


def expected(input, n):
    return {"bins": np.bincount(input[:n], minlength=256)}
