import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def expected(prices, series, days, window):
    padded = np.pad(prices.reshape(series, days), ((0, 0), (window - 1, 0)), constant_values=np.nan)
    windows = sliding_window_view(padded, window, axis=1)
    return {"mean": np.nanmean(windows, axis=2), "volatility": np.nanstd(windows, axis=2)}
