import numpy as np


def expected(picture, shifts, width, height):
    rows = picture.reshape(height, width)
    return {"picture": [np.roll(rows[row], -shifts[row]) for row in range(height)]}
