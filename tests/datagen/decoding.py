from coachwhip.board.conversion import board_from
from coachwhip.board.position import Position
from coachwhip.datagen.samples import Sample, unpack
from coachwhip.datagen.teacher_games import LABELLING


def samples_in(data):
    return (Sample * (len(data) // 64)).from_buffer_copy(data)


def board_of(sample):
    position = Position()
    LABELLING[unpack](sample, position)
    return board_from(position, chess960=True)
