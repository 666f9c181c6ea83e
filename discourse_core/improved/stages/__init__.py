"""The stages of our parser, from words to scored relations."""
