"""Speed, memory and load, beside the peers. docs/speed.md has the command and the figures."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # For the helpers that start real servers.
