def expected(scan, width, height, depth):
    return {"front": scan.reshape(depth, height, width).swapaxes(0, 1)}
