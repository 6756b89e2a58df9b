"""The peer's entry point: `python run.py FOLDER [EXERCISE]` prints Gradescope's JSON.

FOLDER holds the student's `assignments/`. This runs in the peer's own environment.
"""

import sys
import unittest
from pathlib import Path

from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner


def main(folder: str, exercise: str = "*") -> None:
    sys.path[:0] = [folder, str(Path(folder, "assignments"))]
    checks = unittest.defaultTestLoader.discover(
        str(Path(__file__).parent), pattern=f"check_{exercise}.py"
    )
    JSONTestRunner(visibility="visible").run(checks)


if __name__ == "__main__":
    main(*sys.argv[1:])
