"""`python -m patclass` is the same as `patclass`."""

import sys

from patclass.cli import main

sys.exit(main())
