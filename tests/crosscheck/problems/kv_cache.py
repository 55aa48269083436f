import numpy as np
from scipy.special import softmax


def expected(query, key, value, key_cache, value_cache, heads, length, capacity):
    key_cache[:, length] = key
    value_cache[:, length] = value
    shares = softmax(np.einsum("hd,htd->ht", query, key_cache[:, : length + 1]) / 8, axis=1)
    output = np.einsum("ht,htd->hd", shares, value_cache[:, : length + 1])
    return {"key_cache": key_cache, "value_cache": value_cache, "output": output}
