"""The studies by name. Listing them loads none of them."""

from worlds.catalogue import Entry

STUDIES = {
    "thornton": Entry(
        "Thornton (1994), Tables 2 and 3: the three animat tasks.", "sandbox.studies.thornton:STUDY"
    ),
    "reward-or-teacher": Entry(
        "Thornton's three tasks again, learned from reward and from a teacher.",
        "sandbox.studies.reward_or_teacher:STUDY",
    ),
    "pole-balancing": Entry(
        "Anderson (1986), chapter 6: learning from failure alone.",
        "sandbox.studies.pole_balancing:STUDY",
    ),
    "hanoi": Entry(
        "Anderson (1986), chapter 7: the Tower of Hanoi.", "sandbox.studies.hanoi:STUDY"
    ),
    "multiplexer": Entry(
        "Anderson (1986), chapter 4: eleven rules for hidden units.",
        "sandbox.studies.multiplexer:STUDY",
    ),
    "aggregation": Entry(
        "Gauci and others (2014): a swarm gathers with no computation.",
        "sandbox.studies.aggregation:STUDY",
    ),
    "harder-poles": Entry(
        "Gomez and others (2008): two poles, hidden velocities; and the swing-up.",
        "sandbox.studies.harder_poles:STUDY",
    ),
    "novelty": Entry(
        "Lehman and Stanley (2011): novelty against fitness in the hard maze.",
        "sandbox.studies.novelty:STUDY",
    ),
    "features": Entry(
        "Anderson (1986), chapter 2: what new features are good for.",
        "sandbox.studies.features:STUDY",
    ),
}
