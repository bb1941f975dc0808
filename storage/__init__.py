"""Files on disk. Synchronous, and private to inner-life: nothing here is a public API."""
