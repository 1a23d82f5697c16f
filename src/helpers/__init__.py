"""The science behind rolebook. Import what you need from its subpackages."""

from helpers.errors import RolebookError

__all__ = ["RolebookError", "__version__"]
__version__ = "0.2.0"
