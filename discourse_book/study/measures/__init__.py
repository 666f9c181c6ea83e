"""The chapters' measurements: every figure that the book reports comes from a function here."""
