"""The only code that knows Numba's insides. Review it whenever the Numba pin moves."""
