import numpy as np


def expected(state, update, gain, tokens, width):
    total = state + update
    root = np.sqrt(np.mean(total**2, axis=1, keepdims=True) + 1e-5)
    return {"state": total, "output": total / root * gain}
