"""Make things from the notebooks: the book, a sweep, and the students' copy."""
