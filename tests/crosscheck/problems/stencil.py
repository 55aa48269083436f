import numpy as np
from scipy import ndimage


def expected(input, width, height, depth, w0, wx, wy, wz):
    volume = input.reshape(depth, height, width)
    weights = np.zeros((3, 3, 3))
    weights[1, 1, 1] = w0
    weights[1, 1, ::2] = wx
    weights[1, ::2, 1] = wy
    weights[::2, 1, 1] = wz
    output = volume.copy()
    output[1:-1, 1:-1, 1:-1] = ndimage.correlate(volume, weights)[1:-1, 1:-1, 1:-1]
    return {"output": output}
