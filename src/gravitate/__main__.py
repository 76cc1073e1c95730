"""`python -m gravitate` is the gravitate command."""

from gravitate.cli.main import main

if __name__ == "__main__":
    main()
