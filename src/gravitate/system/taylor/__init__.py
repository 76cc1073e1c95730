"""Taylor series of motion: their terms, their polynomials, and contact within them."""
