from scipy.sparse import csr_matrix


def expected(row_starts, columns, values, x, m, n, nonzeros):
    matrix = csr_matrix((values, columns, row_starts), shape=(m, n))
    assert matrix.nnz == nonzeros and matrix.has_canonical_format
    return {"y": matrix @ x}
