"""`gravitate play`. `logic` is what the keys do, and needs no window; `drawing` shows it."""
