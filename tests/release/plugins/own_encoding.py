"""An encoding of your own: the mirror image of `minimal`.

nonet compare --plugin examples/own_encoding.py -b 'sat:encoding=mirrored|minimal|extended'
"""

from nonet.encodings import Formula, register_encoding


def mirrored(formula: Formula) -> None:
    """Each unit holds each digit, and no cell holds two. That no digit repeats follows by counting."""
    size, (height, width) = formula.size, formula.box
    digits = range(1, size + 1)
    units: dict[tuple[object, ...], list[int]] = {}
    for index in range(size * size):
        formula.at_most_one(formula.literal(index, digit) for digit in digits)
        row, column = divmod(index, size)
        for unit in ("row", row), ("column", column), ("box", row // height, column // width):
            units.setdefault(unit, []).append(index)
    for indices in units.values():
        for digit in digits:
            formula.add(formula.literal(index, digit) for index in indices)


register_encoding("mirrored", mirrored)
