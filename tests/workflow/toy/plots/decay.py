from matplotlib.figure import Figure


def draw(check):
    figure = Figure(figsize=(3, 2))
    figure.subplots().plot(check["norm"].norm, linewidth=1)
    return figure
