"""Where the sources, the build and the reference material are."""

import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MITIBENCH_BUILD", SOURCE / "build")).resolve()
FIXTURES = SOURCE / "tests" / "fixtures"
SHARED = SOURCE.parent / "shared"
