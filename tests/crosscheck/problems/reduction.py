def expected(input, n):
    return {"output": input[:n].sum()}
