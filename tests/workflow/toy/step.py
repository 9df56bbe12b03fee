def contraction(eta):
    return 1 - eta
