"""What each unit has learned, as a logical expression (the thesis's Tables 4.12 and 4.13)."""

from collections.abc import Mapping

import numpy as np

from learners.hidden_units.network import HiddenUnitRule
from sandbox.names.choices import Choice
from sandbox.report.page import Section
from sandbox.results.tables import Table
from sandbox.studies.multiplexer.protocol import MultiplexerSettings, train
from sandbox.studies.study import Request
from worlds.arrays import Bools
from worlds.multiplexer import Multiplexer

# The steps at which the thesis interrupts a run.
STAGES = {"rumelhart": (2000, 5000, 10_000), "arp-penalty-prediction": (10_000, 20_000, 50_000)}
LONGEST = 32  # terms; nobody reads more
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Term = dict[int, bool]  # the value that each named bit must have


def cover(bits: Bools, truth: Bools) -> list[Term]:
    """Terms whose union is `truth`, over all rows of `bits`, with no bit or term to spare.

    For a single unit this is the shortest such expression; for a network it need not be.
    """

    def holds(term: Term) -> Bools:
        return np.asarray((bits[:, list(term)] == list(term.values())).all(axis=1))

    terms: list[Term] = []
    covered = np.zeros(len(bits), dtype=np.int64)
    for row in np.flatnonzero(truth):
        if not covered[row]:
            term = dict(enumerate(bits[row].tolist()))
            for bit in list(term):
                wider = {other: value for other, value in term.items() if other != bit}
                term = wider if truth[holds(wider)].all() else term
            terms.append(term)
            covered += holds(term)
    for term in list(terms):
        if (covered[holds(term)] > 1).all():
            covered -= holds(term)
            terms.remove(term)
    return sorted(terms, key=list)


def express(multiplexer: Multiplexer, truth: Bools) -> str:
    """The patterns where `truth` holds, address by address as the thesis writes them."""
    if truth.all() or not truth.any():
        return "always" if truth.any() else "never"
    address_bits, data_bits = np.hsplit(multiplexer.bits > 0, [multiplexer.address_bits])
    parts, length = [], 0
    for address in np.unique(multiplexer.addresses[truth]):
        rows = multiplexer.addresses == address
        terms = cover(data_bits[rows], truth[rows])
        data = " ∨ ".join(_write("d", term) for term in terms)
        prefix = _write("a", dict(enumerate(address_bits[rows][0].tolist())))
        parts.append(f"{prefix}({data})" if len(terms) > 1 else prefix + data)
        length += len(terms)
    return " ∨ ".join(parts) if length <= LONGEST else f"{length} terms"


def _write(letter: str, term: Term) -> str:
    literals = (f"{letter}{bit + 1}{'' if value else '′'}" for bit, value in term.items())
    return "".join(literals).translate(SUBSCRIPTS)


def feature_section(
    rules: Mapping[str, HiddenUnitRule], request: Request[MultiplexerSettings]
) -> Section:
    calls = [(label, rule, request.settings, request.seed) for label, rule in rules.items()]
    tables = [Table(*parts) for parts in request.workers.map("expressions", _describe, calls)]
    multiplexer = Multiplexer(request.settings.address_bits)
    text = (
        "The patterns for which each unit is more on than off, in the first run, as in the "
        "thesis's Tables 4.12 and 4.13. The address bits are a and the data bits d; ∨ is "
        "'or' and ′ is 'not'. A hidden unit's output weight follows in square brackets. "
        f"The goal is {express(multiplexer, multiplexer.targets > 0)}."
    )
    return Section("What the hidden units learned", [text], tables=tables)


def _describe(
    label: str, rule: HiddenUnitRule, settings: MultiplexerSettings, seed: int
) -> tuple[str, list[str], list[tuple[str, ...]]]:
    """A table's title, header and rows."""
    early = [steps for steps in STAGES.get(Choice.parse(label).name, ()) if steps < settings.steps]
    stages = [*early, settings.steps]
    units = [f"Unit {j + 1}" for j in range(settings.hidden_units)]
    names = [*units, "Output without them", "Output with them", "Patterns wrong"]
    columns = [_column(rule, settings.model_copy(update={"steps": n}), seed) for n in stages]
    header = ["", *(f"Step {steps:,}" for steps in stages)]
    return label, header, list(zip(names, *columns, strict=True))


def _column(rule: HiddenUnitRule, settings: MultiplexerSettings, seed: int) -> list[str]:
    multiplexer = Multiplexer(settings.address_bits)
    network, _ = train(rule, settings, seed, run=0)
    answers = rule.answer(network, multiplexer.inputs) > 0.5
    return [
        *(
            f"{express(multiplexer, multiplexer.inputs @ weights > 0)} [{round(output)}]"
            for weights, output in zip(network.hidden, network.output, strict=True)
        ),
        express(multiplexer, multiplexer.inputs @ network.direct > 0),
        express(multiplexer, answers),
        str((answers != multiplexer.targets).sum()),
    ]
