"""Linear models, trees, probes and pretrained networks. None of them knows any linguistics."""
