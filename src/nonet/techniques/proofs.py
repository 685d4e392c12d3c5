"""A forcing chain's branches, put into words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nonet.techniques.branches import Branch, Choice, Lemma
from nonet.techniques.chains import statement
from nonet.techniques.grid import Finding, Mark, SolvingGrid
from nonet.techniques.step import listed


class Proof(NamedTuple):
    complexity: int
    conclusion: int
    ends: list[tuple[Branch, int]]
    """Each branch, and the literal that it leads to. A contradiction has one branch twice."""
    choice: Choice | None
    """The cell or house whose cases the branches are, if any."""


def as_finding(proof: Proof) -> Finding:
    graph = proof.ends[0][0].graph
    grid, marks = graph.grid, graph.marks
    used: dict[Branch, int] = {}
    for branch, end in proof.ends:
        used[branch] = used.get(branch, 0) | branch.support[end]
    nodes = {branch: [node for node in branch.support if bits >> node & 1] for branch, bits in used.items()}
    if proof.choice is None and len(nodes) == 1:
        reason = _refutation(proof.ends[0][0], *nodes.values())
    else:
        cases = "; ".join(_case(branch, own, proof.conclusion) for branch, own in nodes.items())
        reason = f"{_options(grid, proof.choice)}: {cases}" if proof.choice else cases
    decided = [marks[proof.conclusion // 2]]
    return Finding(
        reason,
        [marks[node // 2] for own in nodes.values() for node in own],
        eliminations=decided if proof.conclusion % 2 else (),
        placements=() if proof.conclusion % 2 else decided,
        units=[proof.choice.unit] if proof.choice and proof.choice.unit else (),
        links=[*dict.fromkeys(link for branch, own in nodes.items() for link in _links(branch, own))],
    )


def _refutation(branch: Branch, nodes: list[int]) -> str:
    """One candidate is both ruled out and the last of its choice, so that choice has nothing left."""
    assert branch.contradiction is not None
    grid, last = branch.graph.grid, branch.contradiction & ~1
    choice = branch.causes[last]
    assert isinstance(choice, Choice)
    if choice.unit:
        lack = f"{choice.unit} has no place for {grid.spelled(choice.digits)}"
    else:
        lack = f"{grid.named(choice.cells)} has no digit left"
    steps = _milestones(branch, [node for node in nodes[1:] if node != last])
    return f"if {_stated(branch, branch.assumption)}, then {listed([*steps, lack])}"


def _case(branch: Branch, nodes: list[int], conclusion: int) -> str:
    if len(nodes) == 1:
        return f"if {_stated(branch, conclusion)}, that settles it"
    steps = [*_milestones(branch, nodes[1:-1]), _stated(branch, conclusion)]
    return f"if {_stated(branch, branch.assumption)}, then {listed(steps)}"


def _options(grid: SolvingGrid, choice: Choice) -> str:
    if choice.unit:
        places = choice.cells & grid.places[choice.digits.bit_length()]
        return f"the {grid.spelled(choice.digits)} of {choice.unit} is in {grid.named(places, 'or')}"
    return f"{grid.named(choice.cells)} is {grid.spelled(grid.masks[choice.cells.bit_length() - 1], 'or')}"


def _milestones(branch: Branch, nodes: list[int]) -> list[str]:
    """The nodes worth stating: all but those in which a digit merely leaves a cell that sees it."""
    return [_stated(branch, node) for node in nodes if not isinstance(branch.causes[node], int)]


def _stated(branch: Branch, literal: int) -> str:
    plain = statement(branch.graph.grid, branch.graph.marks[literal // 2], literal % 2 == 0)
    cause = branch.causes.get(literal)
    return f"{plain} (by {cause.name})" if isinstance(cause, Lemma) else plain


def _links(branch: Branch, nodes: list[int]) -> Iterator[tuple[Mark, Mark, bool]]:
    marks = branch.graph.marks
    for node in nodes[1:]:
        cause, own = branch.causes[node], node // 2
        if isinstance(cause, Choice):
            yield from ((marks[other], marks[own], True) for other in cause.members if other != own)
        elif isinstance(cause, int):
            yield marks[cause // 2], marks[own], False
