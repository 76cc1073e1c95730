"""Times Gravitate beside its peers, through the public API."""
