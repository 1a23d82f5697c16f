from helpers.implicit.linking.open_roles import Role as Role  # MOVED  # noqa
from helpers.implicit.linking.open_roles import Roles as Roles  # MOVED  # noqa
