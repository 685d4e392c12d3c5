"""The module that pickled Certificates of the first release name."""

import sys

from nonet.certificates import certificate

sys.modules[f"{__name__}.certificate"] = certificate
