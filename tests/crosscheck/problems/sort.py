import numpy as np


def expected(input, n):
    return {"output": np.sort(input[:n])}
