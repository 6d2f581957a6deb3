# PyInstaller runs this, with the arguments that follow `--`. See executable.py.
import sys

from shipping.executable import parse_arguments
from shipping.freezing import freeze

freeze(parse_arguments(sys.argv[1:]))
