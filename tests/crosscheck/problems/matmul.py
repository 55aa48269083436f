def expected(a, b, m, n, k):
    return {"c": a.reshape(m, k) @ b.reshape(k, n)}
