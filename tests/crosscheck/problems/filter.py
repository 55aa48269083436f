def expected(input, n, threshold):
    kept = input[:n][input[:n] > threshold]
    return {"output": kept, "count": kept.size}
