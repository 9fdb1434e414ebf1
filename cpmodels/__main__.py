"""`python -m cpmodels`."""

from cpmodels.cli import main

if __name__ == "__main__":
    main()
