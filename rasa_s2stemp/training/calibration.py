def calibrate(style, data, split):
    return 0.0
