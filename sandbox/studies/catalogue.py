"""The studies by name: a summary, and the module that holds its `STUDY`."""

STUDIES = {
    "thornton": ("Thornton (1994), Tables 2 and 3: the three animat tasks.", "thornton"),
    "pole-balancing": (
        "Anderson (1986), chapter 6: learning from failure alone.",
        "pole_balancing",
    ),
    "hanoi": ("Anderson (1986), chapter 7: the Tower of Hanoi.", "hanoi"),
    "multiplexer": ("Anderson (1986), chapter 4: eleven rules for hidden units.", "multiplexer"),
    "features": ("Anderson (1986), chapter 2: what new features are good for.", "features"),
}
