import sys

from parlour.plots.cli import main

sys.exit(main())
