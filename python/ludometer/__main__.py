"""`python -m ludometer`, for where the command is not on PATH."""

import os
import subprocess
import sys

from ._binary import find_binary

if __name__ == "__main__":
    command = [find_binary(), *sys.argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
