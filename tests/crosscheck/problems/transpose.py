def expected(input, rows, columns):
    return {"output": input.reshape(rows, columns).T}
