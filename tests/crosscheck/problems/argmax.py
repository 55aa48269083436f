def expected(input, n):
    return {"largest": input[:n].max(), "position": input[:n].argmax()}
