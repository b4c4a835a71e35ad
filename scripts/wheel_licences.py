"""Copies the licence of each conda package that a wheel has code from. scripts/wheel calls it.

usage: wheel_licences.py ENVIRONMENT LIBRARIES DESTINATION
"""

import json
import shutil
import sys
from pathlib import Path

COMPILED_IN = {"cli11", "nlohmann_json", "tomlplusplus"}  # these are only headers


def main() -> None:
    environment, libraries, destination = map(Path, sys.argv[1:])
    bundled = {f"lib/{library.name}" for library in libraries.iterdir()}
    listing = []
    for record in sorted(environment.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        name = package["name"]
        if name not in COMPILED_IN and bundled.isdisjoint(package["files"]):
            continue
        listing.append(f"{name} {package['version']} ({package['build']}): {package['license']}\n")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, destination / name)
    heading = (
        "This wheel holds these packages of conda-forge, whose recipes name their sources.\n\n"
    )
    (destination / "BUNDLED.txt").write_text(heading + "".join(listing))


if __name__ == "__main__":
    main()
