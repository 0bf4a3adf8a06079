"""The online learners by name. Listing them loads none of them."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from learners.online.learner import OnlineRule


class Entry(NamedTuple):
    summary: str
    place: str  # module:class

    def load(self) -> "type[OnlineRule]":
        kind: type[OnlineRule] = resolve_name(f"learners.online.{self.place}")
        return kind


ONLINE: dict[str, Entry] = {
    "actor-critic": Entry(
        "Anderson's evaluation and action networks, with hidden units.", "actor_critic:TwoLayers"
    ),
    "actor-critic-one-layer": Entry("The same without hidden units.", "actor_critic:OneLayer"),
    "actor-critic-fast": Entry(
        "A least-squares critic and a natural-gradient actor, for the cart-pole.",
        "natural_actor_critic:NaturalActorCritic",
    ),
    "ase-ace": Entry(
        "Barto, Sutton and Anderson's two units over 162 boxes, for the cart-pole.", "boxes:AseAce"
    ),
    "boxes": Entry(
        "Michie and Chambers's table of times to failure, for the cart-pole.", "boxes:Boxes"
    ),
    "weight-guessing": Entry(
        "A baseline that guesses new weights at each failure, for the cart-pole.",
        "weight_guessing:WeightGuessing",
    ),
}
