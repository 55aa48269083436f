import numpy as np
from scipy.ndimage import uniform_filter

SLACK = 0.5001


def expected(sharp, width, height, radius):
    def box(picture):
        return uniform_filter(picture, 2 * radius + 1, mode="constant")

    picture = sharp.reshape(height, width).astype(np.float64)
    return {"blurred": box(picture) / box(np.ones_like(picture))}
