"""The multiplexer: address bits say which of the data bits to copy to the output."""

import numpy as np

from worlds.arrays import Floats, Ints


class Multiplexer:
    """The whole truth table, counting upwards in binary with the address bits first."""

    def __init__(self, address_bits: int = 2) -> None:
        self.address_bits = address_bits
        self.data_bits: int = 2**address_bits
        self.n_bits = address_bits + self.data_bits
        rows = np.arange(2**self.n_bits)
        self.bits: Floats = (rows[:, None] >> np.arange(self.n_bits)[::-1] & 1).astype(float)
        self.addresses: Ints = rows >> self.data_bits
        self.targets: Floats = self.bits[rows, address_bits + self.addresses]
        # Anderson (1986) says that the constant input is 0.5, but only 1 gives his tables.
        self.inputs: Floats = np.column_stack([self.bits, np.ones(len(rows))])
