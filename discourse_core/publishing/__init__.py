"""Plan, execute and render the book."""
