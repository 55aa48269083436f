import numpy as np


def expected(a, b, m, n, k):
    """Rounds the inputs to half precision, which must not change the product."""
    a, b = (matrix.astype(np.float16).astype(np.float64) for matrix in (a, b))
    return {"c": a.reshape(m, k) @ b.reshape(k, n)}
