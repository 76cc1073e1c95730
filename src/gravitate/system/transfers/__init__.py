"""Plans the burns that take a ship from one orbit to another."""
