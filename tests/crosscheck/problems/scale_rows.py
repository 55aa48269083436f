def expected(matrix, factors, rows, columns):
    return {"output": matrix.reshape(rows, columns) * factors.reshape(rows, 1)}
