import numpy as np
from scipy.sparse import csr_matrix


def expected(row_starts, columns, values, b, n, nonzeros):
    matrix = csr_matrix((values, columns, row_starts), shape=(n, n))
    assert matrix.nnz == nonzeros and matrix.has_canonical_format
    dense = matrix.toarray()
    assert (dense == dense.T).all() and np.linalg.eigvalsh(dense).min() > 0
    return {"x": np.linalg.solve(dense, b)}
