"""``python -m discourse_core`` is the ``discourse`` command."""

from discourse_core.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
