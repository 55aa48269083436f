from scipy import ndimage


def expected(input, filter, width, height, radius):
    weights = filter.reshape(2 * radius + 1, -1)
    return {"output": ndimage.correlate(input.reshape(height, width), weights, mode="constant")}
