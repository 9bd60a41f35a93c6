from .curve import Curve as Curve
from .fitting import Fit as Fit
from .fitting import fit as fit
from .results import Band as Band
