"""Anderson (1986), chapter 4: eleven ways to train hidden units, on the multiplexer."""

from dataclasses import replace

from learners.hidden_units.catalogue import RULES
from sandbox.studies.error_counts.claims import SWEEP, Claims, make_learners
from sandbox.studies.error_counts.runs import ErrorCounts
from sandbox.studies.error_counts.sweeps import sweep_sections
from sandbox.studies.multiplexer import report
from sandbox.studies.multiplexer.expressions import feature_section
from sandbox.studies.multiplexer.protocol import MultiplexerSettings, measure
from sandbox.studies.study import Findings, Request, Study

KINDS = {name: entry.load() for name, entry in RULES.items()}
CLAIMS = Claims(__name__, KINDS)

# One hidden unit for each data bit, as in the thesis. With 1,000,000 steps the rules that
# learn at all have time to show it.
LARGER = MultiplexerSettings(address_bits=3, hidden_units=8, steps=1_000_000)
LARGER_RUNS = 10


def _protocol(request: Request[MultiplexerSettings]) -> Findings:
    settings = request.settings
    rules = make_learners(request.learners_or(RULES), KINDS)
    results = measure(rules, request)
    rows = [row for runs in results for row in runs.rows("4.11" if runs.plain else SWEEP)]
    steps = {settings.world: settings.steps} if settings.hidden_units == 4 else {}
    claims = CLAIMS.matching(rules, steps)
    rows = list(map(claims.beside, rows))

    sections = sweep_sections(rules, rows, claims)
    whole_table = not request.learners and settings == MultiplexerSettings()
    conclusion = [report.leaders(results)]
    if whole_table:
        conclusion += [report.family_ranking(results), report.prediction_claim(results)]
        sections.append(report.against_thesis(results, CLAIMS.by_key("4.11")))
    sections.append(report.learning_curves(results))
    described = ["rumelhart", "arp-penalty-prediction"] if not request.learners else _best(results)
    sections.append(feature_section({label: rules[label] for label in described}, request))
    if whole_table:
        fewer = min(request.runs, LARGER_RUNS)
        larger = measure(rules, replace(request, settings=LARGER, runs=fewer))
        rows += [row for runs in larger for row in runs.rows("beyond")]
        sections.append(report.larger_task(results, larger, LARGER))
        results += larger
    records = [record for runs in results for record in runs.records()]
    return Findings(rows, records, sections, conclusion)


def _best(results: list[ErrorCounts]) -> list[str]:
    """The label of each rule's best settings."""
    worst_first = sorted(results, key=lambda runs: -runs.mu.mean())
    return list({runs.name: runs.label for runs in worst_first}.values())[::-1]


STUDY = Study(
    title="Eleven rules for hidden units",
    method=(
        "Anderson (1986), chapter 4. A network with one layer of hidden units learns the "
        "multiplexer, whose address bits pick one of its data bits. The thesis has 2 address "
        "bits, 4 hidden units and 300,000 steps a run. mu (μ) counts the wrong answers in a "
        "run, and so measures speed. nu (ν) counts the patterns that the final network gets "
        "wrong. Both are means over runs, with 99% intervals, as in the thesis. "
        "The table 'beyond', made when nothing is changed, is for the 11-input multiplexer."
    ),
    runs=30,
    settings=MultiplexerSettings,
    protocol=_protocol,
    published=CLAIMS.by_key("4.11"),
)
