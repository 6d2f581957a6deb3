"""A* and breadth-first search, on any graph whose steps all cost one."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

State = TypeVar("State", bound=Hashable)


@dataclass(frozen=True)
class Route(Generic[State]):
    path: list[State]
    """From the start to the goal, with both. Empty if no goal can be reached."""
    expanded: list[State]
    """The states whose successors were listed, in that order."""


def a_star(
    start: State,
    is_goal: Callable[[State], bool],
    successors: Callable[[State], Iterable[State]],
    h: Callable[[State], float],
) -> Route[State]:
    """Expand the state with the least f = g + h: the steps made, and those thought to be left.

    The path is the shortest if h is consistent, that is, if no step lowers it by more than one.
    """
    arrival = itertools.count()  # Of equal f, the smaller h goes first, and then the older.
    frontier = [(h(start), h(start), next(arrival), start)]
    g = {start: 0}
    parents: dict[State, State] = {}
    expanded: dict[State, None] = {}
    while frontier:
        *_, state = heapq.heappop(frontier)
        if is_goal(state):
            return Route(_path_to(state, parents), list(expanded))
        if state in expanded:
            continue
        expanded[state] = None
        for successor in successors(state):
            if successor not in expanded and (successor not in g or g[state] + 1 < g[successor]):
                g[successor], parents[successor] = g[state] + 1, state
                left = h(successor)
                heapq.heappush(frontier, (g[successor] + left, left, next(arrival), successor))
    return Route([], list(expanded))


def breadth_first(
    start: State, is_goal: Callable[[State], bool], successors: Callable[[State], Iterable[State]]
) -> Route[State]:
    """Expand the state that has waited longest. Like A*, it stops when a goal's turn comes."""
    frontier = deque([start])
    parents: dict[State, State] = {}
    expanded: list[State] = []
    while frontier:
        state = frontier.popleft()
        if is_goal(state):
            return Route(_path_to(state, parents), expanded)
        expanded.append(state)
        for successor in successors(state):
            if successor != start and successor not in parents:
                parents[successor] = state
                frontier.append(successor)
    return Route([], expanded)


def _path_to(state: State, parents: dict[State, State]) -> list[State]:
    path = [state]
    while path[-1] in parents:
        path.append(parents[path[-1]])
    return path[::-1]
