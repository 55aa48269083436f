import numpy as np


def expected(growth, n, days):
    return {"balance": np.polyval(np.ones(days), growth[:n])}
