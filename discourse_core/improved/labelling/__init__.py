"""The stages of our labeller."""
