import numpy as np


def expected(before, n, steps):
    heated = 100 - (100 - before) * 0.99**steps
    cooled = before
    for _ in range(steps):
        cooled = cooled * (1 - cooled / 5000)
    return {"after": np.where(np.arange(n) % 2 == 0, heated, cooled)}
