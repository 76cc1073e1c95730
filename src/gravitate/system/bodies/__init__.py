"""Stars, planets and moons: their handle, their block of memory, and its kernels."""
