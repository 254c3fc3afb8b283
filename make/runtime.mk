# The in-process libraries.
.PHONY: runtime
runtime:
