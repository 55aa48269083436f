import numpy as np
from scipy.sparse.csgraph import floyd_warshall

NO_PATH = 1_000_000_000


def expected(weights, n):
    graph = np.where(weights == NO_PATH, 0, weights).reshape(n, n)
    return {"distances": np.minimum(floyd_warshall(graph), NO_PATH)}
