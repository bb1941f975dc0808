"""The owner's pages. They are rendered here, and run no script."""
