"""The subcommands that build, rerun and teach from the book."""
