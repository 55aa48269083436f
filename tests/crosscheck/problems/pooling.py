import numpy as np


def expected(input, bias, batch, channels, height, width, window):
    shifted = input + bias[:, None, None]
    active = np.where(shifted > 0, shifted, 0.1 * shifted)
    rows = np.maximum.reduceat(active, np.arange(0, height, window), axis=2)
    return {"output": np.maximum.reduceat(rows, np.arange(0, width, window), axis=3)}
