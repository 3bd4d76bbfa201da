"""What a client is told of a failure, and what is logged."""

import logging
import traceback

from claimground.errors import InputError, Unavailable
from claimground.server.limits import Refusal

_log = logging.getLogger("claimground")


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError | Unavailable):
        return Refusal(400 if isinstance(error, InputError) else 503, str(error))
    # An exception's message can quote a text or a key, so only its type and place are kept.
    name, place = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    _log.error("claimground: %s at\n%s", name, place)
    return Refusal(500, f"claimground failed with {name}; its log says where")
