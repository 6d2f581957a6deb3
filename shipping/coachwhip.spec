# PyInstaller runs this, with the arguments that follow `--`. See executable.py.
import sys

from shipping.bundle import freeze
from shipping.executable import parse_arguments

freeze(parse_arguments(sys.argv[1:]))
