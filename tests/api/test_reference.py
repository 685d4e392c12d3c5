"""What `help()`, the reference and a type checker are told. Each test finds new names by itself."""

import inspect
import re
from typing import get_args

import pytest

import nonet
from nonet import formats, literals
from nonet.generation.kinds import KINDS
from nonet.generation.suggestions import CLUE_KINDS
from nonet.generation.symmetry import SYMMETRIES
from nonet.techniques.rating import GRADES

FUNCTIONS = [name for name in nonet.__all__ if inspect.isfunction(getattr(nonet, name))]


@pytest.mark.parametrize("name", nonet.__all__)
def test_each_name_has_a_docstring(name):
    assert getattr(nonet, name).__doc__.strip()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_explains_each_argument(name):
    function = getattr(nonet, name)
    explained = re.findall(r"`(\w+)[`=]|^ +(\w+): ", inspect.getdoc(function), re.MULTILINE)
    assert inspect.signature(function).parameters.keys() - {*map("".join, explained)} == set()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_timeout_is_typed_to_take_a_deadline(name):
    assert getattr(nonet, name).__annotations__.get("timeout", "Timeout") == "Timeout"


@pytest.mark.parametrize(
    ("literal", "table"),
    [
        (literals.Grade, GRADES),
        (literals.Symmetry, SYMMETRIES),
        (literals.Kind, [*KINDS, "killer+x"]),
        (literals.ClueName, CLUE_KINDS),
        (literals.ReadFormat, formats.READABLE),
        (literals.WriteFormat, formats.WRITABLE),
    ],
)
def test_a_literal_type_has_the_names_of_its_table(literal, table):
    assert sorted(get_args(literal)) == sorted(table)
