def expected(a, b, m, n, k):
    return {"c": a.reshape(m, k) @ b.reshape(n, k).T}
