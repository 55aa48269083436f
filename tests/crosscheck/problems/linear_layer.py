def expected(weights, input, batch, rows, columns):
    return {"output": input @ weights.T}
