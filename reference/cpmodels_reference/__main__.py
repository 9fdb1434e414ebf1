"""`python -m cpmodels_reference proof.json` checks a nonogram proof."""

import sys

from cpmodels_reference.proof import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
