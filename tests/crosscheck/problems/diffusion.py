from scipy import ndimage


def expected(slab, rows, width, steps):
    plate = slab.reshape(rows, width)
    cross = ndimage.generate_binary_structure(2, 1) / 5
    for _ in range(steps):
        plate = ndimage.convolve(plate, cross, mode="wrap")
    return {"result": plate}
