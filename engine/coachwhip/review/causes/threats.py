"""What a side would do if the other passed, and so the point of a strong move."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import chess

from coachwhip.review.accuracy import centipawns_for_chances
from coachwhip.review.causes.gains import NEAREST_MATE, forced_gain
from coachwhip.review.causes.mates import mate_in_words
from coachwhip.review.findings import Finding
from coachwhip.review.material import (
    after,
    boards_along,
    exchange_plies,
    is_en_prise,
    is_forcing,
    is_prong,
    is_threatened,
    itemised,
    value_at,
    victim_of,
)
from coachwhip.review.motifs import pin_made_by, skewer_made_by, tactics_in
from coachwhip.review.pawn_structure import (
    CENTRE_FILES,
    is_open_file,
    is_outpost,
    king_cover,
    rank_of,
)
from coachwhip.review.phrases import MOST_QUOTED_PLIES, listed, piece_on, side_name
from coachwhip.review.reasons import Moves, Threat
from coachwhip.review.searches import Searcher

# An attack has so many checks among the attacker's first moves.
ATTACK_CHECKS, ATTACK_MOVES = 2, 4
LEAST_THREAT_CENTIPAWNS = 80
# What a plan is worth after a pass. One that the line never carries out may be beside the point.
LEAST_PLAN_CENTIPAWNS, LEAST_UNPLAYED_CENTIPAWNS = 120, 300
SOUND_CHANCES = 45
SEVENTH_RANK = 7


class Aim(Enum):
    KING = auto()
    TWO_PIECES = auto()
    """As a fork or a pin has."""
    MATERIAL = auto()
    CENTRE = auto()
    SQUARE = auto()
    PLAN = auto()


@dataclass(frozen=True)
class Point:
    """The point of a strong move."""

    deed: str
    """Such as "threatens mate in 1 with Qxh7#"."""
    aim: Aim
    is_plain: bool = False
    """Whether it is trouble wherever it comes, as a fork or a threat of mate is."""
    motifs: tuple[str, ...] = ()


def threat_in(board: chess.Board, searcher: Searcher) -> Threat | None:
    """A mate, or material won by force, for the side that is not to move."""
    if not (finding := searcher.if_passed(board)):
        return None
    passed, line = after(board, chess.Move.null()), finding.line
    side = side_name(passed.turn)
    if (finding.score_for(passed.turn).mate or 0) > 0:
        return Threat(f"{side} threatens {mate_in_words(passed, line)}.", line)
    gain = forced_gain(passed, line, passed.turn, searcher)
    if gain and len(gain.line) <= MOST_QUOTED_PLIES + 1:
        return Threat(f"{side} threatens {gain.story()}.", gain.line)
    return None


def point_of(board: chess.Board, finding: Finding, searcher: Searcher) -> Point | None:
    """Of the line's first move. One that only gets out of check, or only trades, has none."""
    line = finding.line
    if not line or board.is_check():
        return None
    if exchange_plies(line) > 1:
        return _sacrifice(board, finding) or _opened_centre(board, line[0])
    point = _point_of_safe_move(board, finding, searcher)
    if point and point.aim is not Aim.CENTRE and (victim := victim_of(board, line[0])):
        return replace(point, deed=f"captures {listed([victim])} and {point.deed}")
    return point


def plan_of(board: chess.Board, finding: Finding, searcher: Searcher) -> Point | None:
    """Of a quiet first move: a second that it makes possible, and that is strong after a pass."""
    if not finding.line or board.is_check() or is_forcing(board, move := finding.line[0]):
        return None
    later = after(board, move)
    if route := _route(board, finding.line):
        return route
    if exchange_plies(finding.line) > 1 or not (threat := searcher.if_passed(later)):
        return None
    blow, passed = threat.line[0], after(later, chess.Move.null())
    least = LEAST_PLAN_CENTIPAWNS if blow in finding.line[2::2] else LEAST_UNPLAYED_CENTIPAWNS
    if board.is_legal(blow) or _worth_of(threat, finding, board.turn) < least:
        return None
    if blow.from_square == move.to_square:
        is_offer = later.piece_type_at(move.to_square) == later.piece_type_at(blow.to_square)
        is_escape = not is_forcing(passed, blow) and is_en_prise(later, move.to_square)
        if is_offer or is_escape:
            return None
    verb = "threatens" if is_forcing(passed, blow) else "prepares"
    return Point(f"{verb} {passed.san(blow)}", Aim.PLAN)


def _route(board: chess.Board, line: Moves) -> Point | None:
    """The piece goes on, against the best reply, to a safe check or capture."""
    if len(line) < 3 or line[2].from_square != line[0].to_square or exchange_plies(line[2:]) > 1:
        return None
    later = after(board, *line[:2])
    is_chased = later.is_check() or is_en_prise(later, line[0].to_square)
    was_there = board.is_legal(chess.Move(line[0].from_square, line[2].to_square))
    if is_chased or was_there or line[2].to_square in (line[0].from_square, line[1].to_square):
        return None
    return Point(f"prepares {later.san(line[2])}", Aim.PLAN) if is_forcing(later, line[2]) else None


def _worth_of(threat: Finding, finding: Finding, side: chess.Color) -> float:
    """In centipawns: how much better a pass by the opponent is for `side` than the best reply."""
    with_pass, without = (
        centipawns_for_chances(each.chances_for(side, side)) for each in (threat, finding)
    )
    return with_pass - without


def _point_of_safe_move(board: chess.Board, finding: Finding, searcher: Searcher) -> Point | None:
    line, later = finding.line, after(board, finding.line[0])
    threat = searcher.if_passed(later)
    if threat and 0 < (threat.score_for(board.turn).mate or 0) <= NEAREST_MATE:
        mate = mate_in_words(after(later, chess.Move.null()), threat.line)
        return Point(f"threatens {mate}", Aim.KING, is_plain=True)
    return (
        _fork(board, line)
        or _attack(board, line)
        or _pin(board, line[0])
        or (threat and _material_threat(board, finding, threat, searcher))
        or _opened_centre(board, line[0])
        or _invasion(board, line)
    )


def aims_at_king(board: chess.Board, move: chess.Move) -> bool:
    """Whether it gives check, or comes to bear on the squares around the king."""
    later = after(board, move)
    around = chess.BB_KING_ATTACKS[later.king(later.turn) or 0]
    return later.is_check() or bool(later.attacks_mask(move.to_square) & around)


def checks_in(board: chess.Board, line: Moves) -> int:
    """Among the first few moves of the side that starts it."""
    return sum(each.is_check() for each in boards_along(board, line[: 2 * ATTACK_MOVES])[1::2])


def _sacrifice(board: chess.Board, finding: Finding) -> Point | None:
    """Of a piece, to get at the king, or else with no harm to the score."""
    line = finding.line
    haul, later = (
        itemised(board, line[: exchange_plies(line)], not board.turn),
        after(board, line[0]),
    )
    king, offered = board.king(later.turn) or 0, itemised(board, line[:2], not board.turn)
    if haul.value < 1 or offered.value < 2 or not board.pieces_mask(chess.QUEEN, board.turn):
        return None
    if len(line) > 2 and value_at(after(board, *line[:2]), line[2].to_square) > 1:
        # It takes a piece back at once, so it is a tactic, and the king is not the point.
        tactics = tactics_in(board, line[:3])
        return Point(tactics[0].deed, Aim.TWO_PIECES) if tactics and not tactics[0].ply else None
    offer = f"gives up {listed(haul.taken[:1])}"
    if line[1].from_square == king:
        return Point(f"{offer} to draw the king out", Aim.KING)
    is_cover = [
        each for each in (line[0].to_square, line[1].from_square) if covers_king(board, each)
    ]
    if is_cover:
        return Point(f"{offer} to open up the king", Aim.KING)
    is_sound = finding.chances_for(board.turn, board.turn) >= SOUND_CHANCES
    return Point("is a sound sacrifice", Aim.MATERIAL) if is_sound and haul.value > 1 else None


def _opened_centre(board: chess.Board, move: chess.Move) -> Point | None:
    """Pawn takes pawn in the centre, against a king whose side is less developed."""
    ends = chess.BB_SQUARES[move.from_square] | chess.BB_SQUARES[move.to_square]
    is_central = ends & board.pawns & CENTRE_FILES == ends
    king = board.pieces_mask(chess.KING, not board.turn)
    ours, theirs = (_pieces_at_home(board, side) for side in (board.turn, not board.turn))
    is_ready = ours < theirs and board.pieces_mask(chess.QUEEN, board.turn)
    if is_central and king & CENTRE_FILES and is_ready:
        return Point("opens the centre while the king is still there", Aim.CENTRE)
    return None


def _pieces_at_home(board: chess.Board, side: chess.Color) -> int:
    """Minor pieces on the first rank, and a king in the centre."""
    home = board.occupied_co[side] & (chess.BB_RANK_1 if side == chess.WHITE else chess.BB_RANK_8)
    return (home & (board.knights | board.bishops | board.kings & CENTRE_FILES)).bit_count()


def covers_king(board: chess.Board, square: chess.Square) -> bool:
    """Whether it holds a pawn of the side that is not to move, in front of its king."""
    near = king_cover(board.king(not board.turn) or 0, not board.turn)
    return bool(near & board.pieces_mask(chess.PAWN, not board.turn) & chess.BB_SQUARES[square])


def _fork(board: chess.Board, line: Moves) -> Point | None:
    """A pawn counts only beside the king, and if the line goes on to take it."""
    later, forker = after(board, line[0]), line[0].to_square
    prongs = [each for each in _targets(later, forker) if is_prong(later, forker, each)]
    targets = [each for each in prongs if value_at(later, each) > 1]
    prizes = [each for each in prongs if chess.Move(forker, each) in line[2:3]]
    if targets == [later.king(later.turn)] and prizes:
        return Point(f"forks the king and {piece_on(later, prizes[0])}", Aim.TWO_PIECES)
    if len(targets) < 2:
        return None
    deed = f"forks {piece_on(later, targets[0])} and {piece_on(later, targets[1])}"
    return Point(deed, Aim.TWO_PIECES, is_plain=True, motifs=("fork",))


def _attack(board: chess.Board, line: Moves) -> Point | None:
    """Several checks, soon, by a queen and another piece, and the queen is not traded."""
    end = after(board, *line[: 2 * ATTACK_MOVES])
    force = end.occupied_co[board.turn] & ~end.pawns & ~end.kings
    is_soon = checks_in(board, line[:3]) and checks_in(board, line) >= ATTACK_CHECKS
    if is_soon and aims_at_king(board, line[0]) and force & end.queens and force.bit_count() > 1:
        return Point("starts an attack on the king", Aim.KING)
    return None


def _pin(board: chess.Board, move: chess.Move) -> Point | None:
    later = after(board, move)
    if later.is_check() or is_en_prise(later, move.to_square):
        return None
    if skewer := skewer_made_by(later, move.to_square):
        return Point(skewer, Aim.TWO_PIECES, is_plain=True, motifs=("skewer",))
    pin = pin_made_by(later, move.to_square)
    return Point(pin, Aim.TWO_PIECES) if pin else None


def _material_threat(
    board: chess.Board, finding: Finding, threat: Finding, searcher: Searcher
) -> Point | None:
    """One that the move creates, and that is clearly worse for the opponent than a defence."""
    side, move, blow = board.turn, finding.line[0], threat.line[0]
    later = after(board, move)
    passed = after(later, chess.Move.null())
    if _worth_of(threat, finding, side) < LEAST_THREAT_CENTIPAWNS:
        return None
    if blow.promotion:
        is_new = blow.from_square == move.to_square
        return Point("threatens to promote", Aim.MATERIAL) if is_new else None
    is_direct = blow.from_square == move.to_square
    if is_direct and later.piece_type_at(move.to_square) == later.piece_type_at(blow.to_square):
        return None  # It only offers a trade.
    is_direct &= blow.to_square in _targets(later, move.to_square)
    if is_direct and value_at(later, blow.to_square) > 1:
        target = piece_on(later, blow.to_square)
        has_to_run = any(reply.from_square == blow.to_square for reply in finding.line[1:2])
        return Point(f"{'drives away' if has_to_run else 'attacks'} {target}", Aim.MATERIAL)
    if not is_direct and any(value_at(later, each) > 1 for each in _targets(later, move.to_square)):
        return None  # It attacks one piece and the search goes for another, so nothing is plain.
    if not is_direct and _was_there_already(board, move, blow):
        return None
    gain = forced_gain(passed, threat.line, side, searcher)
    if not gain or len(gain.line) > MOST_QUOTED_PLIES or gain.haul.promotes:
        return None
    if not gain.is_capture and not gain.tactics:
        return None
    if gain.pawns == 1 and board.piece_type_at(move.from_square) == chess.PAWN:
        return None  # The pawns could be traded, so it is a break.
    prize = gain.prize.removeprefix("winning ")
    return Point(f"threatens to win {prize} with {passed.san(blow)}", Aim.MATERIAL)


def _was_there_already(board: chess.Board, move: chess.Move, blow: chess.Move) -> bool:
    """Whether the blow only takes a piece that could have been taken just as well at once."""
    if blow.from_square == move.to_square or not board.piece_at(blow.to_square):
        return False
    return board.is_legal(blow) and is_threatened(board, blow.from_square, blow.to_square)


def _invasion(board: chess.Board, line: Moves) -> Point | None:
    """A piece gets to a strong square, and is not at once driven off."""
    move, side, later = line[0], board.turn, after(board, line[0])
    kind, square = board.piece_type_at(move.from_square), move.to_square
    if board.is_capture(move) or any(each.from_square == square for each in line[2:3]):
        return None
    is_seventh = rank_of(square, side) >= SEVENTH_RANK > rank_of(move.from_square, side)
    if kind in (chess.ROOK, chess.QUEEN) and is_seventh:
        return Point(f"brings the {chess.piece_name(kind)} into the enemy camp", Aim.SQUARE)
    if kind == chess.ROOK and is_open_file(board, square) > is_open_file(board, move.from_square):
        file = chess.FILE_NAMES[chess.square_file(square)]
        is_held = board.pieces_mask(chess.ROOK, not side) & later.attacks_mask(square)
        is_gain = board.pawns and not is_held
        return Point(f"takes the open {file}-file", Aim.SQUARE) if is_gain else None
    if kind == chess.KNIGHT and is_outpost(later, square, side):
        return Point("puts a knight on an outpost", Aim.SQUARE)
    return None


def _targets(board: chess.Board, attacker: chess.Square) -> list[chess.Square]:
    """What it could take with profit, dearest first. Nothing, if it can itself be taken."""
    if is_en_prise(board, attacker):
        return []
    enemies = board.attacks(attacker) & board.occupied_co[board.turn]
    targets = [square for square in enemies if is_threatened(board, attacker, square)]
    return sorted(targets, key=lambda square: -value_at(board, square))
