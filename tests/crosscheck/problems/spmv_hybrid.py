import numpy as np
from scipy.sparse import coo_matrix


def expected(ell_columns, ell_values, coo_rows, coo_columns, coo_values, x, m, n, width, overflow):
    assert ell_columns.shape == (width, m)
    table = np.where(ell_columns >= 0, ell_values * x[ell_columns], 0).sum(axis=0)
    places = (coo_rows[:overflow], coo_columns[:overflow])
    return {"y": table + coo_matrix((coo_values[:overflow], places), shape=(m, n)) @ x}
