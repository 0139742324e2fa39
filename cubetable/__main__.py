"""`python -m cubetable` is the `cubetable` command."""

from .cli import main

if __name__ == "__main__":
    main(prog_name="cubetable")
