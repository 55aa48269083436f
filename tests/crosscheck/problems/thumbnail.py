import numpy as np
from scipy.ndimage import generic_filter


def bilateral(window):
    return np.average(window, weights=np.exp(-20 * (window - window[12]) ** 2))


def expected(raw, width, height):
    clean = generic_filter((raw / 255) ** 2.2, bilateral, size=5, mode="nearest")
    return {"thumbnail": clean.reshape(height // 4, 4, width // 4, 4).mean((1, 3)) ** (1 / 2.2)}
