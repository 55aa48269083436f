import numpy as np

SLACK = 0.5001


def expected(rgb, width, height):
    return {"gray": rgb.reshape(height, width, 3) @ np.array([0.299, 0.587, 0.114])}
