"""`python -m gamedef` is the `gamedef` command."""

from gamedef.cli import main

if __name__ == "__main__":
    main(prog_name="gamedef")
