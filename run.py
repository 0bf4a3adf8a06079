"""The `animat` command, for a checkout: `python run.py compare`."""

from sandbox.cli import main

if __name__ == "__main__":
    main()
