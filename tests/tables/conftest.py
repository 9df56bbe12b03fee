import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def prices():
    """Sixty days of three random walks."""
    steps = np.random.default_rng(0).normal(0, 0.02, (60, 3))
    dates = pd.date_range("2024-01-01", periods=60, name="Date")
    return pd.DataFrame(np.exp(steps.cumsum(axis=0)) * [1500, 20, 3], dates, ["A", "B", "C"]).round(
        4
    )


@pytest.fixture
def save(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write
