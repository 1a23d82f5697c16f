from helpers.implicit.linking.model import Choice as Choice  # MOVED  # noqa
from helpers.implicit.linking.model import Floats as Floats  # MOVED  # noqa
from helpers.implicit.linking.model import ImplicitArgument as ImplicitArgument  # MOVED  # noqa
from helpers.implicit.linking.model import Knowledge as Knowledge  # MOVED  # noqa
from helpers.implicit.linking.model import LinkerWeights as Weights  # MOVED  # noqa
