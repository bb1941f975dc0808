"""An example character, and a client to copy. `inner-life demo` runs the one on the other."""
