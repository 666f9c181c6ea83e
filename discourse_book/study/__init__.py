"""What a notebook calls: parameters, results, claims and measurements."""
