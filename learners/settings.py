"""The base of the learners that are settings plus kernels, rather than estimators."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Rate = Annotated[float, Field(ge=0, le=1e6)]


class Parameters(BaseModel):
    """A learner's settings, checked when it is made. Weights are kept elsewhere."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
