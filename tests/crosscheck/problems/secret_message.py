import numpy as np


def expected(secret, lines, letters):
    key = np.add.outer(np.arange(lines), np.arange(letters))
    return {"message": (secret.reshape(lines, letters) - key) % 256}
