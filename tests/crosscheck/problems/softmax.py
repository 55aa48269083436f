from scipy.special import softmax


def expected(input, rows, columns):
    return {"output": softmax(input, axis=1)}
