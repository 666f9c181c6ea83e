"""What the chapters make of scores: comparisons, error analysis, and figures as plain data."""
