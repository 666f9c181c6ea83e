"""What makes the book and the course from the library, ``discourse_core``."""
