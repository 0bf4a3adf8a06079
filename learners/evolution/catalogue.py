"""The evolutionary learners by name. Listing them loads none of them."""

from learners.names import Entry

EVOLUTION = {
    "cma-es": Entry(
        "Evolves a small network by covariance matrix adaptation, with restarts.",
        "learners.evolution.cma_es:CmaEs",
    ),
    "novelty-search": Entry(
        "Breeds the networks that end up where few others have.",
        "learners.evolution.novelty:NoveltySearch",
    ),
    "random-search": Entry(
        "A baseline that guesses networks, and keeps the best.",
        "learners.evolution.random_search:RandomSearch",
    ),
}
