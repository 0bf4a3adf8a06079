"""The online learners by name. Listing them loads none of them."""

from learners.names import Entry

ONLINE = {
    "actor-critic": Entry(
        "Anderson's evaluation and action networks, with hidden units.",
        "learners.online.actor_critic:TwoLayers",
    ),
    "actor-critic-one-layer": Entry(
        "The same without hidden units.", "learners.online.actor_critic:OneLayer"
    ),
    "actor-only": Entry(
        "The one-layer actor with eligibility traces, and no critic.",
        "learners.online.actor_only:ActorOnly",
    ),
    "actor-critic-fast": Entry(
        "A least-squares critic and a natural-gradient actor, for the cart-pole.",
        "learners.online.natural_actor_critic:NaturalActorCritic",
    ),
    "q-learning": Entry(
        "Watkins's Q(λ), on tiles over the senses.", "learners.online.q_learning:QLearning"
    ),
    "ase-ace": Entry(
        "Barto, Sutton and Anderson's two units over 162 boxes, for the cart-pole.",
        "learners.online.boxes:AseAce",
    ),
    "boxes": Entry(
        "Michie and Chambers's table of times to failure, for the cart-pole.",
        "learners.online.boxes:Boxes",
    ),
    "weight-guessing": Entry(
        "A baseline that guesses new weights at each failure, for the cart-pole.",
        "learners.online.weight_guessing:WeightGuessing",
    ),
}
