"""Assertions that need no pytest."""

import contextlib

import numpy as np


def close(found, expected, within=1e-4):
    np.testing.assert_allclose(np.array(found, float), expected, rtol=0, atol=within)


@contextlib.contextmanager
def refusal(kind, words):
    message = "Nothing was raised."
    try:
        yield
    except kind as error:
        message = str(error)
    assert words in message, message
