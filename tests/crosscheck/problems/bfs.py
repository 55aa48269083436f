import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import shortest_path


def expected(starts, to, source, vertices, edges, **keyword_named):
    graph = csr_matrix((np.ones(edges), to, starts), shape=(vertices, vertices))
    assert graph.has_canonical_format and (graph != graph.T).nnz == 0
    assert not graph.diagonal().any()
    assert (graph.tocoo().row == keyword_named["from"]).all()
    hops = shortest_path(graph, unweighted=True, indices=source[0])
    return {"levels": np.where(np.isfinite(hops), hops, -1)}
