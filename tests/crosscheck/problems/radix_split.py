import numpy as np


def expected(input, n, bit):
    return {"output": input[np.argsort((input[:n] >> bit) & 1, kind="stable")]}
