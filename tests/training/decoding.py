from coachwhip.board.conversion import board_from
from coachwhip.board.position import Position
from coachwhip.training.games import LABELLING
from coachwhip.training.samples import Sample, unpack


def samples_in(data):
    return (Sample * (len(data) // 32)).from_buffer_copy(data)


def board_of(sample):
    position = Position()
    LABELLING[unpack](sample, position)
    return board_from(position, chess960=True)
