import numpy as np


def uniforms(seed, count):
    bits = np.uint32(seed) + np.arange(count, dtype=np.uint32) * np.uint32(0x9E3779B9)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        bits = (bits ^ (bits >> shift)) * np.uint32(factor)
    return ((bits >> 9) + 0.5) / 2**23


def expected(spot, strike, rate, volatility, years, seed, n):
    first, second = uniforms(seed, 2 * n).reshape(n, 2).T
    z = np.sqrt(-2 * np.log(first)) * np.cos(2 * np.pi * second)
    final = spot * np.exp((rate - volatility**2 / 2) * years + volatility * np.sqrt(years) * z)
    return {"price": np.exp(-rate * years) * np.maximum(final - strike, 0).mean()}
