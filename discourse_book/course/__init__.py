"""The course: self-checks for the exercises, the labs, and marking."""
