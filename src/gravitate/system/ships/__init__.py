"""Ships and burns: their handles, their table, and its kernels."""
