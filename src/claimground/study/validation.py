"""Users' rows and settings into typed values, or a complaint of one line."""

import math
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from claimground.batch.rows import field_name
from claimground.errors import InputError

Shape = TypeVar("Shape", bound=BaseModel)

_WORDING = {"extra_forbidden": "there is no such setting", "missing": "it is missing"}


class Fields(BaseModel):
    """A row of a user's file. An empty cell is one not given, and other columns are ignored."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        given = (item for item in row.items() if not _is_empty(item[1]))
        return cls.filled_in({field_name(name): cell for name, cell in given})

    @classmethod
    def filled_in(cls, row: dict[str, Any]) -> dict[str, Any]:
        return row


def _is_empty(cell: Any) -> bool:
    return cell is None or not str(cell).strip() or (isinstance(cell, float) and math.isnan(cell))


def validated(shape: type[Shape], fields: Any, place: str) -> Shape:
    try:
        return shape.model_validate(fields)
    except ValidationError as failure:
        error = failure.errors()[0]
        name = ".".join(part for part in error["loc"] if isinstance(part, str))
        fault = _WORDING.get(error["type"], error["msg"].removeprefix("Value error, "))
        raise InputError(": ".join(filter(None, [place, name, fault]))) from None
