import numpy as np


def expected(input, filter, n, radius):
    return {"output": np.correlate(np.pad(input[:n], radius), filter, mode="valid")}
