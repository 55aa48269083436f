import numpy as np


def expected(input, n):
    distinct = np.unique(input[:n])
    return {"output": distinct, "count": distinct.size}
