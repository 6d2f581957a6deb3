import sys

from shipping.places import ROOT

# The scripts import each other as a script's neighbours.
sys.path.append(str(ROOT / "bench"))
