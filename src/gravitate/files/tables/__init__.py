"""Tables of bodies, in CSV or TSV."""
