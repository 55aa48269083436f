import numpy as np
from scipy.special import softmax


def expected(queries, keys, values, heads, length):
    scores = queries @ keys.transpose(0, 2, 1) / 8
    visible = np.where(np.tri(length, dtype=bool), scores, -np.inf)
    return {"output": softmax(visible, axis=2) @ values}
