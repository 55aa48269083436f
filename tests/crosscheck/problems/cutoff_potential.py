import numpy as np
from scipy.spatial.distance import cdist


def expected(atoms, width, height, count, spacing, cutoff):
    points = [(x * spacing, y * spacing, 0) for y, x in np.ndindex(height, width)]
    r = cdist(points, atoms[:, :3])
    return {"potential": np.where(r < cutoff, (1 - (r / cutoff) ** 2) ** 2 / r, 0) @ atoms[:, 3]}
