import numpy as np

STEPS = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]


def expected(input, solid, width, height, omega):
    before = input.reshape(9, height, width)
    walls = solid.reshape(height, width) != 0
    f = np.empty_like(before)
    for q, (dx, dy) in enumerate(STEPS):
        moved = np.roll(before[q], (dy, dx), axis=(0, 1))
        from_wall = np.roll(walls, (dy, dx), axis=(0, 1))
        f[q] = np.where(from_wall, before[STEPS.index((-dx, -dy))], moved)

    steps = np.array(STEPS)
    weights = 4 / 9 / 4.0 ** np.abs(steps).sum(axis=1)
    density = f.sum(axis=0)
    velocity = np.einsum("qa,qyx->ayx", steps, f) / density
    along = np.einsum("qa,ayx->qyx", steps, velocity)
    shape = 1 + 3 * along + 4.5 * along**2 - 1.5 * (velocity**2).sum(axis=0)
    equilibrium = weights[:, None, None] * density * shape
    return {"output": np.where(walls, before, (1 - omega) * f + omega * equilibrium)}
