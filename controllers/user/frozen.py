"""Read-only versions of the large values that all robots share.

A write that was not foreseen must fail, rather than leak from one robot to another.
"""

from collections import defaultdict
from typing import Any, NoReturn

import numpy as np

from controllers.user.writes import MUTATORS

WRITERS = {
    *MUTATORS,
    *("__setitem__", "__delitem__", "__iadd__", "__imul__", "__ior__", "__iand__", "__isub__"),
    *("__ixor__", "difference_update", "intersection_update", "symmetric_difference_update"),
}


def frozen(value: Any) -> Any:
    """`value`, with its arrays, lists, sets and dicts read-only at any depth."""
    twins: dict[int, Any] = {}
    empty: list[Any] = []  # those whose twins are yet to be filled

    def twin_of(part: Any) -> Any:
        if type(part) is np.ndarray:
            part = part.view()
            part.flags.writeable = False
        if type(part) is tuple:
            return tuple(map(twin_of, part))
        if type(part) in _READ_ONLY and id(part) not in twins:
            twins[id(part)] = _READ_ONLY[type(part)]()
            empty.append(part)
        return twins.get(id(part), part)

    whole = twin_of(value)
    while empty:
        twin = twins[id(part := empty.pop())]
        if isinstance(part, defaultdict):
            twin.default_factory = part.default_factory
        if isinstance(part, dict):
            dict.update(twin, {key: twin_of(item) for key, item in part.items()})
        else:
            type(part).__init__(twin, map(twin_of, part))
    return whole


def _refuse(self: Any, *_: Any, **__: Any) -> NoReturn:
    raise TypeError(f"this {type(self).__name__} is read-only")


def _default(table: Any, key: Any) -> Any:
    """What a defaultdict gives for a new key, without keeping it."""
    if table.default_factory is None:
        raise KeyError(key)
    return frozen(table.default_factory())


def _read_only(kind: type) -> type:
    """A subclass that refuses writes. Its copies and pickles are of the ordinary `kind`."""

    def reduce(self: Any, protocol: int = 0) -> Any:
        if kind is defaultdict:
            return kind, (self.default_factory, dict(self))
        return kind, (dict(self) if isinstance(self, dict) else list(self),)

    def copy(self: Any) -> Any:
        return kind(*reduce(self)[1])

    members: dict[str, Any] = dict.fromkeys(WRITERS & set(dir(kind)), _refuse)
    members |= {"__reduce_ex__": reduce, "copy": copy, "__copy__": copy, "__slots__": ()}
    if kind is defaultdict:
        members["__missing__"] = _default
    return type(kind.__name__, (kind,), members)


_READ_ONLY = {kind: _read_only(kind) for kind in (dict, defaultdict, list, set)}
