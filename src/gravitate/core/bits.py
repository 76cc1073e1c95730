"""Bit counting, for use inside kernels only."""

from numba.cpython.unsafe.numbers import trailing_zeros

__all__ = ["trailing_zeros"]
