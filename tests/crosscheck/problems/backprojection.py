import numpy as np


def expected(sinogram, directions, size, views, detectors):
    y, x = np.indices((size, size)) - (size - 1) / 2
    places = np.arange(-1, detectors + 1) - (detectors - 1) / 2
    smears = [
        np.interp(x * cosine + y * sine, places, np.pad(view, 1))
        for view, (cosine, sine) in zip(sinogram, directions, strict=True)
    ]
    return {"image": sum(smears)}
