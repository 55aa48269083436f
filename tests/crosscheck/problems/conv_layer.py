from scipy.signal import correlate


def expected(input, weights, **sizes):
    return {"output": [[correlate(image, w, "valid")[0] for w in weights] for image in input]}
