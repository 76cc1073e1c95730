"""Ball and Balls, and the kernels that fly, bounce and roll them."""
