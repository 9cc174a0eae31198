"""`python -m cmlang`."""

import sys

from cmlang.frontends.cli import main

sys.exit(main())
