"""Check Terraforming Mars against every set of recorded moves in a folder."""

import argparse
import gzip
import json
import sys
from pathlib import Path

from tests.mars_vectors.checking import faults_of


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mars_vectors", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds a SET.jsonl.gz for each set")
    folder = parser.parse_args().folder
    files = sorted(folder.glob("*.jsonl.gz"))
    if not files:
        parser.error(f"{folder} holds no .jsonl.gz files")
    passed = failed = 0
    for file in files:
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            for vector in map(json.loads, lines):
                try:
                    faults = faults_of(vector)
                except Exception as error:
                    faults = [repr(error)]
                if faults:
                    print(f"{vector['id']} ({vector['kind']}): {'; '.join(faults)}", flush=True)
                passed, failed = passed + (not faults), failed + bool(faults)
    print(f"{passed} passed, {failed} failed, 0 skipped")
    return 1 if failed else 0


sys.exit(main())
