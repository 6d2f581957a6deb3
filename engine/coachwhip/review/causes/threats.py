"""What the opponent would do if the turn were passed."""

import chess

from coachwhip.review.material import haul_of
from coachwhip.review.reasons import Threat
from coachwhip.review.searches import Searcher


def threat_in(board: chess.Board, searcher: Searcher) -> Threat | None:
    if board.is_check() or board.is_game_over():
        return None
    passed = board.copy(stack=False)
    passed.push(chess.Move.null())
    finding = searcher.lines(passed, searcher.quick)[0]
    side = chess.COLOR_NAMES[passed.turn].capitalize()
    if (mate := finding.score_for(passed.turn).mate or 0) > 0:
        sentence = f"{side} threatens mate in {mate}, starting with {passed.san(finding.line[0])}."
        return Threat(sentence, finding.line)
    if (haul := haul_of(passed, finding.line, passed.turn)).value:
        sentence = f"{side} threatens {passed.san(finding.line[0])}, winning material."
        return Threat(sentence, finding.line[: haul.plies])
    return None
