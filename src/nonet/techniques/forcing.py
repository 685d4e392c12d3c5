"""Forcing chains: an assumption that fails, or some that cover every case and agree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from nonet.techniques import intersections, subsets
from nonet.techniques.branches import Branch, CandidateGraph, Choice, Lemma
from nonet.techniques.chains import length_surcharge
from nonet.techniques.grid import Finding, Mark, SolvingGrid, bit, members
from nonet.techniques.proofs import Proof, as_finding


class Level(NamedTuple):
    """The reasoning that one kind of forcing chain may use."""

    is_dynamic: bool
    has_contradictions: bool = True
    has_cases: bool = True
    uses_cells: bool = True
    uses_patterns: bool = False
    """Whether a branch that stalls looks for patterns."""
    inner: Sequence[Level] = ()
    """The chains that it then looks for, in order."""


STATIC = Level(is_dynamic=False, has_cases=False)
NISHIO = Level(is_dynamic=True, has_cases=False, uses_cells=False)
MULTIPLE = Level(is_dynamic=False, has_contradictions=False)
DYNAMIC = Level(is_dynamic=True)
PLUS = DYNAMIC._replace(uses_patterns=True)
WITH_STATIC = PLUS._replace(inner=[STATIC])
WITH_MULTIPLE = PLUS._replace(inner=[STATIC, MULTIPLE])
WITH_DYNAMIC = PLUS._replace(inner=[DYNAMIC])
WITH_NESTED = PLUS._replace(inner=[DYNAMIC, WITH_STATIC])


class _ProofKind(IntEnum):
    """Of two equally complex proofs, the earlier kind wins."""

    DOUBLE = 0
    CELL = 1
    HOUSE = 2
    CONTRADICTION = 3


def _locked_candidates(grid: SolvingGrid) -> Iterator[Finding]:
    return chain(*(intersections.locked_candidates(grid, from_lines=lines) for lines in (False, True)))


_PATTERNS: dict[str, Callable[[SolvingGrid], Iterator[Finding]]] = {
    "locked candidates": _locked_candidates,
    "a hidden pair": partial(subsets.hidden_set, size=2),
    "a naked pair": partial(subsets.naked_set, size=2),
    "an X-wing": partial(subsets.fish, size=2),
}


def forcing_chain(grid: SolvingGrid, *, level: Level) -> Iterator[Finding]:
    """The simplest proof of each conclusion, the simplest first."""
    for proof in _proofs(grid, level):
        is_by_house = level is MULTIPLE and proof.choice and proof.choice.unit
        name = "house forcing chain" if is_by_house else None
        yield as_finding(proof)._replace(name=name, surcharge=length_surcharge(proof.complexity))


def _proofs(grid: SolvingGrid, level: Level) -> list[Proof]:
    graph = CandidateGraph(grid, uses_cells=level.uses_cells)
    grown = cache(partial(_grown, graph, level))
    best: dict[int, tuple[tuple[int, ...], Proof]] = {}

    def offer(kind: _ProofKind, source: int, proof: Proof) -> None:
        rank = proof.complexity, kind, source, proof.conclusion % 2, proof.conclusion
        if proof.conclusion not in best or rank < best[proof.conclusion][0]:
            best[proof.conclusion] = rank, proof

    literals = range(0, 2 * len(graph.marks), 1 if level.is_dynamic else 2)
    for branch in map(grown, literals if level.has_contradictions else ()):
        if (last := branch.contradiction) is not None:
            ends = [(branch, last), (branch, last ^ 1)]
            offer(
                _ProofKind.CONTRADICTION, branch.assumption, _proof(level, branch.assumption ^ 1, ends, None)
            )
    for source, (kind, choice, assumptions) in enumerate(_cases(graph, level) if level.has_cases else ()):
        branches = [*map(grown, assumptions)]
        shared = set(branches[0].support).intersection(*(branch.support for branch in branches[1:]))
        for literal in shared.difference(branch.contradiction for branch in branches):
            offer(kind, source, _proof(level, literal, [(branch, literal) for branch in branches], choice))
    return [proof for _, proof in sorted(best.values())]


def _cases(graph: CandidateGraph, level: Level) -> Iterator[tuple[_ProofKind, Choice | None, list[int]]]:
    """Each list of literals of which one must hold."""
    for number, (cell, _) in enumerate(graph.marks):
        is_crowded = graph.grid.masks[cell].bit_count() > 2
        if level.is_dynamic and is_crowded:
            yield _ProofKind.DOUBLE, None, [2 * number, 2 * number + 1]
        for index in graph.choices_of[number] if level.is_dynamic or is_crowded else ():
            choice = graph.choices[index]
            if choice.members[0] == number:
                yield (
                    _ProofKind.HOUSE if choice.unit else _ProofKind.CELL,
                    choice,
                    [2 * each for each in choice.members],
                )


def _proof(level: Level, conclusion: int, ends: list[tuple[Branch, int]], choice: Choice | None) -> Proof:
    """A proof, whose complexity is the number of nodes in its branches and its distinct inner chains."""
    complexity = sum([branch.support[end].bit_count() for branch, end in ends])
    if level.inner:
        inner = {lemma.identity: lemma for branch, end in ends for lemma in branch.lemmas_under(end)}
        complexity += sum(lemma.complexity for lemma in inner.values())
    return Proof(complexity, conclusion, ends, choice)


def _grown(graph: CandidateGraph, level: Level, assumption: int) -> Branch:
    graph.grid.check()
    branch = Branch(graph, assumption, is_dynamic=level.is_dynamic)
    while level.uses_patterns and branch.contradiction is None and (lemmas := _lemmas(branch.grid(), level)):
        for lemma in lemmas:
            branch.add(lemma)
        branch.run()
    return branch


def _lemmas(grid: SolvingGrid, level: Level) -> list[Lemma]:
    """Every instance of the first pattern or inner chain that has one."""
    for name, find in _PATTERNS.items():
        if found := [
            Lemma(name, _missing_marks(grid, *each.absent), each.eliminations) for each in find(grid)
        ]:
            return found
    for inner in level.inner:
        if proofs := _proofs(grid, inner):
            return [_as_lemma(grid, proof, inner) for proof in proofs]
    return []


def _as_lemma(grid: SolvingGrid, proof: Proof, level: Level) -> Lemma:
    marks = proof.ends[0][0].graph.marks
    nodes = [members(branch.support[end]) for branch, end in proof.ends]
    causes = [
        branch.causes.get(node) for (branch, _), own in zip(proof.ends, nodes, strict=True) for node in own
    ]
    absent = frozenset[Mark]().union(
        *(_missing_marks(grid, *cause[:2]) for cause in [proof.choice, *causes] if isinstance(cause, Choice)),
        *(cause.absent for cause in causes if isinstance(cause, Lemma)),
    )
    cell, digit = marks[proof.conclusion // 2]
    cleared = grid.marks(1 << cell, bit(digit) if proof.conclusion % 2 else ~bit(digit))
    identity = tuple(tuple((marks[node // 2], node % 2) for node in own) for own in nodes)
    # The two halves of a static contradiction join into one chain, and share the node where they meet.
    return Lemma("an inner chain", absent, cleared, proof.complexity - (level is STATIC), identity)


def _missing_marks(grid: SolvingGrid, cells: int, digits: int) -> frozenset[Mark]:
    """Each of these digits in each of these cells, where the grid does not have it."""
    wanted = [digit for digit in grid.all_digits if digits & bit(digit)]
    return frozenset((cell, digit) for digit in wanted for cell in members(cells & ~grid.places[digit]))
