import numpy as np


def expected(a, b, m, n):
    """Row by row, with the gaps along a row as a running maximum."""
    table = np.zeros((m + 1, n + 1), dtype=np.int64)
    ramp = 5 * np.arange(n)
    for i in range(m):
        paired = table[i, :-1] + np.where(b == a[i], 3, -4)
        from_above = np.maximum(paired, table[i, 1:] - 5).clip(min=0)
        table[i + 1, 1:] = np.maximum.accumulate(from_above + ramp) - ramp
    return {"scores": table[1:, 1:]}
