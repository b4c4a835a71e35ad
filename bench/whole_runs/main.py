"""Prints the tables of docs/performance.md. scripts/bench builds what it needs, and runs it."""

import argparse
import os
import tempfile
from pathlib import Path

from cliffs import print_cliffs
from estimates import print_estimates
from hard_questions import print_hard_questions
from large_node import print_large_node
from limits import print_limits
from own_studies import print_own_studies
from ratios import print_awkward_cases, print_headlines
from scaling import print_cluster_costs, print_growth
from timing import Bench

TABLES = {
    "headlines": print_headlines,
    "limits": print_limits,
    "awkward": print_awkward_cases,
    "cliffs": print_cliffs,
    "growth": print_growth,
    "estimates": print_estimates,
    "cluster": print_cluster_costs,
    "node": print_large_node,
    "hard": print_hard_questions,
    "own": print_own_studies,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description="Times whole runs of Parlour beside the baselines."
    )
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--quick", action="store_true", help="small sizes, within a minute")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--table", choices=TABLES, action="append", help="default: headlines")
    parser.add_argument("--only", default="", metavar="REGEX", help="the rows with such a name")
    options = parser.parse_args()
    # Beside the build, since the system's temporary folder may be in memory.
    with tempfile.TemporaryDirectory(dir=options.build) as scratch:
        bench = Bench(options.build, Path(scratch), options.threads, options.quick, options.only)
        for table in options.table or ["headlines"]:
            TABLES[table](bench)


if __name__ == "__main__":
    main()
