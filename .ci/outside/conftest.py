"""Puts the checking scripts of ../shared on the path before any test imports them."""

import sys

from support import SHARED

sys.path.append(str(SHARED / "tools"))
