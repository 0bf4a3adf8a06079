"""Published values. Each study keeps its own in a `published.yaml`, as a list of tables."""

from importlib.resources import files
from typing import Any, NamedTuple

import yaml

Key = tuple[str, str, str, str]  # table, world, controller, metric


class Published(NamedTuple):
    value: float
    margin: float = 0.0  # half the published interval, or else half the last printed digit


def read_tables(package: str) -> list[dict[str, Any]]:
    text = files(package).joinpath("published.yaml").read_text(encoding="utf-8")
    return list(yaml.safe_load(text))


def printed_values(*tables: dict[str, Any]) -> dict[Key, Published]:
    """What the tables' `rows` give, as `[value]` or `[value, margin]` by controller and metric."""
    return {
        (table["table"], table["world"], controller, metric): Published(*numbers)
        for table in tables
        for controller, metrics in table.get("rows", {}).items()
        for metric, numbers in metrics.items()
    }
