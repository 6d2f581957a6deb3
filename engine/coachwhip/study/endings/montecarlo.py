"""Monte Carlo tree search (UCT). It knows the rules, and no heuristic at all."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import Move, MoveList
from coachwhip.board.pieces import WHITE
from coachwhip.board.position import Position
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.native.intrinsics import highest_bit, local, square_root
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Float, Int, Record, Span
from coachwhip.study.endings.placements import CHECKMATE, PLAYING, state_in_game

LN_2 = 0.6931471805599453


class Branch(Record):
    move: Move
    visits: Int
    mates: Int
    first_child: Int
    child_count: Int


class Tree(Record):
    branches: Span[Branch]  # The root is first.
    size: Int
    nodes_left: Int  # A node is a position reached, in the tree or in a playout.
    dice: Dice


@kernel
def logarithm(number: Int) -> Float:
    """Natural, to within 0.001. Kernels have no `math.log`."""
    power = 1 << highest_bit(number)
    ratio = (number - power) / (number + power)
    return (
        highest_bit(number) * LN_2 + 2 * ratio + 2 * ratio * ratio * ratio / (3 - 2 * ratio * ratio)
    )


@kernel
def promise(parent: Branch, child: Branch, position: Position) -> Float:
    """UCB1: the mover's share of successes, plus a bonus for a move that is little tried."""
    successes = child.mates if position.side == WHITE else child.visits - child.mates
    return successes / child.visits + square_root(2 * logarithm(parent.visits) / child.visits)


@kernel
def select(tree: Tree, parent: Branch, position: Position) -> Branch:
    """A move that was never tried, or else the most promising."""
    best, best_promise = 0, -1.0
    for index in range(parent.first_child, parent.first_child + parent.child_count):
        if tree.branches[index].visits == 0:
            return tree.branches[index]
        if promise(parent, tree.branches[index], position) > best_promise:
            best, best_promise = index, promise(parent, tree.branches[index], position)
    return tree.branches[best]


@kernel
def expand(tree: Tree, parent: Branch, position: Position) -> None:
    """Give the branch its children, shuffled so that chance breaks ties. A full tree stays."""
    moves = local(MoveList)
    list_legal_moves(position, moves)
    if tree.size + moves.count > len(tree.branches):
        return
    parent.first_child, parent.child_count = tree.size, moves.count
    for left in range(moves.count, 0, -1):
        drawn, child = roll(tree.dice, left), tree.branches[tree.size]
        child.move, child.visits, child.mates, child.child_count = moves.moves[drawn], 0, 0, 0
        moves.moves[drawn] = moves.moves[left - 1]
        tree.size += 1


@kernel
def play_at_random(tree: Tree, position: Position) -> Int:
    """1 if the game ends in mate. It is 0 for a draw, or if the nodes run out first."""
    state = state_in_game(position)
    if state != PLAYING or tree.nodes_left <= 0:
        return 1 if state == CHECKMATE else 0
    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    copy_make(position, moves.moves[roll(tree.dice, moves.count)], child)
    tree.nodes_left -= 1
    return play_at_random(tree, child)


@kernel
def simulate(tree: Tree, branch: Branch, position: Position) -> Int:
    """Select down the tree, expand a leaf, play out, and count the result on the way back."""
    if branch.visits and not branch.child_count and state_in_game(position) == PLAYING:
        expand(tree, branch, position)
    if branch.child_count and tree.nodes_left > 0:
        chosen, child = select(tree, branch, position), local(Position)
        copy_make(position, chosen.move, child)
        tree.nodes_left -= 1
        mate = simulate(tree, chosen, child)
    else:
        mate = play_at_random(tree, position)
    branch.visits += 1
    branch.mates += mate
    return mate


@kernel
def most_tried_move(tree: Tree, position: Position, nodes: Int) -> Move:
    """White's move after that many nodes. Of moves tried equally often, the one that mated most."""
    root = tree.branches[0]
    root.visits, root.mates, tree.size, tree.nodes_left = 0, 0, 1, nodes - 1
    expand(tree, root, position)
    while tree.nodes_left > 0:
        simulate(tree, root, position)
    best = tree.branches[root.first_child]
    for index in range(root.first_child, root.first_child + root.child_count):
        rival = tree.branches[index]
        if rival.visits > best.visits or (rival.visits == best.visits and rival.mates > best.mates):
            best = rival
    return best.move
