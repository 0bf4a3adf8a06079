"""The rules by name, in the thesis's order. Listing them loads none of them."""

from learners.names import Entry

RULES = {
    "unguided-random": Entry(
        "Tries hidden weights at random and keeps the best.",
        "learners.hidden_units.direct_search:UnguidedRandom",
    ),
    "guided-random": Entry(
        "Tries hidden weights near the best so far.",
        "learners.hidden_units.direct_search:GuidedRandom",
    ),
    "polytope": Entry(
        "Reflects, expands and contracts a set of hidden weights.",
        "learners.hidden_units.direct_search:Polytope",
    ),
    "rosenblatt": Entry(
        "Passes errors back to threshold units by chance.",
        "learners.hidden_units.error_propagation:Rosenblatt",
    ),
    "rumelhart": Entry(
        "Back-propagation with momentum.", "learners.hidden_units.error_propagation:Rumelhart"
    ),
    "rumelhart-sign": Entry(
        "Back-propagation through the sign of each output weight.",
        "learners.hidden_units.error_propagation:RumelhartSign",
    ),
    "as-rp": Entry(
        "Associative search against a predicted reinforcement.",
        "learners.hidden_units.reinforcement:AssociativeSearch",
    ),
    "arp": Entry(
        "Associative reward-penalty, with one reinforcement for all.",
        "learners.hidden_units.reinforcement:RewardPenalty",
    ),
    "arp-local": Entry(
        "Reward-penalty, with a reinforcement for each unit.",
        "learners.hidden_units.reinforcement:LocalReinforcement",
    ),
    "arp-penalty-prediction": Entry(
        "Reward-penalty, where unused units learn to predict errors.",
        "learners.hidden_units.reinforcement:PenaltyPrediction",
    ),
    "arp-random-prediction": Entry(
        "Reward-penalty, where unused units take large random steps.",
        "learners.hidden_units.reinforcement:RandomPrediction",
    ),
}
