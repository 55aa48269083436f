import numpy as np
from scipy.sparse import coo_matrix


def expected(order, diagonal_starts, columns, values, x, m, n, diagonals):
    lengths = np.diff(diagonal_starts)
    assert len(lengths) == diagonals and (np.diff(lengths) <= 0).all()
    rows = np.concatenate([order[:length] for length in lengths])
    return {"y": coo_matrix((values, (rows, columns)), shape=(m, n)) @ x}
