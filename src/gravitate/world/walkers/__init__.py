"""The Walker, and the kernels that walk, slide and leap."""
