def expected(a, b, n):
    return {"c": a[:n] + b[:n]}
