from scipy.sparse import coo_matrix


def expected(rows, columns, values, x, m, n, nonzeros):
    matrix = coo_matrix((values, (rows, columns)), shape=(m, n)).tocsr()
    assert matrix.nnz == nonzeros
    return {"y": matrix @ x}
