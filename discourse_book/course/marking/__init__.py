"""Mark hand-ins: run each in a kernel of its own, and gather the results in a sheet."""
