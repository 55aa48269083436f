import numpy as np


def expected(input, n, threshold):
    """Any order is right. The stored example has the input's."""
    kept = np.extract(input[:n] > threshold, input[:n])
    return {"output": kept, "count": kept.size}
