import numpy as np
from scipy.spatial.distance import cdist


def expected(atoms, width, height, count, spacing):
    points = [(x * spacing, y * spacing, 0) for y, x in np.ndindex(height, width)]
    return {"potential": (1 / cdist(points, atoms[:, :3])) @ atoms[:, 3]}
