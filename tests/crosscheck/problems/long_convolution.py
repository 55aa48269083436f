from scipy import signal


def expected(input, filter, n, radius):
    return {"output": signal.fftconvolve(input, filter[::-1])[radius : radius + n]}
