"""Answers the games on standard input by the Python package and by the C library, for tests/tests/answers/games.rs.

Its arguments are the tables' folder and the shared C library. Each reply is a result and a move from each.
"""

import ctypes
import sys
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_uint8, c_uint32, c_void_p

import canju

RESULTS = ["loss", "draw", "win"]


class Game(Structure):
    _fields_ = (
        ("board", c_char_p),
        ("turn", c_int),
        ("clock", c_uint32),
        ("moves", POINTER(c_uint8)),
        ("count", c_uint32),
        ("limit", c_uint32),
    )


class Root(Structure):
    _fields_ = (("plies", c_uint32), ("count", c_uint32), ("moves", c_uint8 * 8 * 120))


def ask_c(library, tables, text):
    start, _, moves = text.partition(" moves ")
    ranks, turn, _, _, clock, _ = start.split()
    board = "".join("\0" * int(it) if it.isdigit() else it for rank in reversed(ranks.split("/")) for it in rank)
    squares = [ord(move[at]) - ord("a") + 9 * int(move[at + 1]) for move in moves.split() for at in (0, 2)]
    game = Game(board.encode(), turn == "b", int(clock), (c_uint8 * len(squares))(*squares), len(squares) // 2, 120)
    root = Root()
    result = library.canju_probe_game(tables, byref(game), 0, byref(root))
    assert result >= 0, text
    return RESULTS[result], "".join("abcdefghi"[square % 9] + str(square // 9) for square in root.moves[0][:2])


def main(folder, c_library):
    library, handle = ctypes.CDLL(c_library), c_void_p()
    assert library.canju_open(folder.encode(), byref(handle)) == 0
    with canju.Tablebase(folder) as tables:
        for text in sys.stdin.read().splitlines():
            answer = tables.probe(text)
            print(answer.result, answer.best, *ask_c(library, handle, text))


if __name__ == "__main__":
    main(*sys.argv[1:])
