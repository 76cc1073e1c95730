"""The code that relies on Numba's insides. Review it whenever the Numba pin moves."""
