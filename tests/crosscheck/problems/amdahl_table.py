def expected(parallel, speedups, rows, columns):
    p = parallel.reshape(rows, 1)
    s = speedups.reshape(1, columns)
    return {"table": s / (s - p * (s - 1))}
