def expected(input, n):
    return {"output": input[:n].cumsum()}
