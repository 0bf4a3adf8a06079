"""The rules by name, in the thesis's order. Listing them loads none of them."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from learners.hidden_units.network import HiddenUnitRule


class Entry(NamedTuple):
    summary: str
    place: str  # module:class

    @property
    def family(self) -> str:
        return self.place.partition(":")[0].replace("_", " ")

    def load(self) -> "type[HiddenUnitRule]":
        kind: type[HiddenUnitRule] = resolve_name(f"learners.hidden_units.{self.place}")
        return kind


RULES: dict[str, Entry] = {
    "unguided-random": Entry(
        "Tries hidden weights at random and keeps the best.", "direct_search:UnguidedRandom"
    ),
    "guided-random": Entry(
        "Tries hidden weights near the best so far.", "direct_search:GuidedRandom"
    ),
    "polytope": Entry(
        "Reflects, expands and contracts a set of hidden weights.", "direct_search:Polytope"
    ),
    "rosenblatt": Entry(
        "Passes errors back to threshold units by chance.", "error_propagation:Rosenblatt"
    ),
    "rumelhart": Entry("Back-propagation with momentum.", "error_propagation:Rumelhart"),
    "rumelhart-sign": Entry(
        "Back-propagation through the sign of each output weight.",
        "error_propagation:RumelhartSign",
    ),
    "as-rp": Entry(
        "Associative search against a predicted reinforcement.", "reinforcement:AssociativeSearch"
    ),
    "arp": Entry(
        "Associative reward-penalty, with one reinforcement for all.",
        "reinforcement:RewardPenalty",
    ),
    "arp-local": Entry(
        "Reward-penalty, with a reinforcement for each unit.", "reinforcement:LocalReinforcement"
    ),
    "arp-penalty-prediction": Entry(
        "Reward-penalty, where unused units learn to predict errors.",
        "reinforcement:PenaltyPrediction",
    ),
    "arp-random-prediction": Entry(
        "Reward-penalty, where unused units take large random steps.",
        "reinforcement:RandomPrediction",
    ),
}
