"""What every layer builds on: kernels, lanes, threads, exact maths, vectors and state."""
