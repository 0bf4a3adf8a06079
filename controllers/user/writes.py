"""Which variables a piece of code changes in place. Read from bytecode, as it may lack source."""

import dis
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType

STORES = {"STORE_SUBSCR", "STORE_SLICE", "STORE_ATTR", "DELETE_SUBSCR"}
MUTATORS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "fill", "fit", "insert"),
    *("partial_fit", "pop", "popitem", "popleft", "put", "remove", "reverse", "rotate"),
    *("setdefault", "sort", "update"),
}


def nested(code: CodeType) -> Iterator[CodeType]:
    """`code`, and all that is defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


@lru_cache(maxsize=4096)
def written_names(code: CodeType) -> frozenset[str]:
    """For `self.maps["seen"][x] = 1`: self, maps and seen. Follows aliases like `row = q[x]`."""
    steps = list(dis.get_instructions(code))
    # The steps of a chain such as `a.b[c].d` all start where it does in the source.
    chains: defaultdict[object, set[str]] = defaultdict(set)
    for before, step in pairwise(steps):
        chains[_start(step)] |= _names(step)
        if "SUBSCR" in step.opname or step.argrepr == "[]":
            chains[_start(step)] |= _names(before)
    written: set[str] = set()
    for step in filter(_writes, steps):
        written |= chains[_start(step)]
    for before, step in reversed(list(pairwise(steps))):
        chain = chains[_start(before)]
        is_alias = not before.opname.startswith(("CALL", "BINARY_OP")) or before.argrepr == "[]"
        if step.opname == "STORE_FAST" and step.argval in written and (is_alias or "get" in chain):
            written |= chain
    return frozenset(written)


def _writes(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_METHOD", "LOAD_ATTR"):
        return step.argval in MUTATORS
    return step.opname in STORES or (step.opname == "BINARY_OP" and step.argrepr.endswith("="))


def _start(step: dis.Instruction) -> object:
    return step.positions and (step.positions.lineno, step.positions.col_offset)


def _names(step: dis.Instruction) -> set[str]:
    values = step.argval if isinstance(step.argval, tuple) else (step.argval,)
    return {value for value in values if isinstance(value, str)}
