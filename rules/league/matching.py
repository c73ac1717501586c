"""What round robins and Swiss rounds share: the best matching, and who attacks."""

from collections import Counter
from collections.abc import Iterable, Mapping

import rustworkx

from rules.league.games import Pairing


def cheapest_matching(size: int, costs: Mapping[tuple[int, int], int]) -> list[tuple[int, int]]:
    """As many pairs as there can be, among `size` places, and of those the least costly."""
    dearest = max(costs.values(), default=0) + 1
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from([(a, b, dearest - cost) for (a, b), cost in costs.items()])
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in pairs)


def attacks_over_defences(earlier: Iterable[Pairing]) -> Counter[str]:
    balance: Counter[str] = Counter()
    for pairing in earlier:
        if pairing.defender is not None:
            balance[pairing.attacker] += 1
            balance[pairing.defender] -= 1
    return balance


def with_roles(one: str, other: str, balance: Counter[str]) -> Pairing:
    """Whoever has attacked less attacks; failing that, the first."""
    return Pairing(one, other) if balance[one] <= balance[other] else Pairing(other, one)
