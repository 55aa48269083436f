import numpy as np
from scipy.signal import convolve2d, correlate2d


def expected(input, weights, grad_output, batch, channels, filters, **sizes):
    grad_input, grad_weights = np.zeros_like(input), np.zeros_like(weights)
    for image, channel, f in np.ndindex(batch, channels, filters):
        gradient = grad_output[image, f]
        grad_input[image, channel] += convolve2d(gradient, weights[f, channel], "full")
        grad_weights[f, channel] += correlate2d(input[image, channel], gradient, "valid")
    return {"grad_input": grad_input, "grad_weights": grad_weights}
