import numpy as np


def expected(input, heads, n):
    segments = np.split(input[:n], np.flatnonzero(heads[:n]))
    return {"output": np.concatenate([segment.cumsum() for segment in segments])}
