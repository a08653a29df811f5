"""Positions, games and records."""

import copy
import pickle
from xml.etree import ElementTree

import pytest

import canju

WON = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w"
CHECKS = "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w moves i8i9 e9e8 i9i8 e8e9"
STUDY = f'[Event "马擒单象"]\n[FEN "{WON}"]\n\n1. e1e0 {{太慢}} (1. f7d6) 1... c5a7 0-1\n'


def test_a_position_reads_and_writes_each_notation():
    position = canju.Position("3k5/9/5H3/9/2e6/9/9/9/4K4/9 r")
    assert (position.fen, position.turn, position.material) == (WON, "red", "KNKB")
    assert position.pieces == {"d9": "k", "f7": "N", "c5": "b", "e1": "K"}
    assert len(position.legal_moves) == 11 and not position.is_check()
    move = position.parse_move("马四退六")
    assert (move, move.from_square, move.to_square) == (canju.Move("f7d6"), "f7", "d6")
    assert position.write_move(move) == "马四退六"
    assert position.after(position.write_move(move, "wxf")) == position.after(move) != position
    assert len({position, position.mirrored().mirrored(), position.swapped()}) == 2


def test_values_are_pickled_and_drawn():
    board = canju.Board(f"{WON} - - 7 20 moves f7d6")
    assert pickle.loads(pickle.dumps([board.position, board.move_stack])) == [board.position, [canju.Move("f7d6")]]
    other = copy.copy(board)
    other.push("c5a7")
    assert (board.clock, other.clock, pickle.loads(pickle.dumps(other)).clock) == (8, 9, 9)
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg")
    assert board._repr_svg_() != board.position._repr_svg_()
    assert " N " in str(board)


def test_a_board_is_judged_and_ends():
    board = canju.Board(CHECKS)
    verdict = board.judge()
    assert (verdict.result, verdict.fouls["red"], board.end()) == ("black", {"foul": "check"}, None)
    for move in board.move_stack:
        board.push(move)
    assert board.end() == canju.End("repetition", "black")
    assert board.pop() == canju.Move("e8e9") and board.end() is None
    assert board.end(limit=7) == canju.End("move limit", None)
    assert canju.Board().judge("wxf").result == "none"
    with pytest.raises(IndexError):
        canju.Board().pop()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: canju.Position("4k4/9/9/9/9/9/9/9/9/4K4 w"), canju.InvalidPositionError, "face each other"),
        (lambda: canju.Position(WON).after("f7f8"), canju.IllegalMoveError, "f7f8"),
        (lambda: canju.Board(WON).push(canju.Move("a0a1")), canju.IllegalMoveError, "a0a1"),
        (lambda: canju.Move("z9"), canju.IllegalMoveError, "z9"),
        (lambda: canju.Board().judge("fide"), canju.InvalidInputError, "axf-1, wxf"),
        (lambda: canju.read_records("no such file.xqf"), canju.FileError, "no such file"),
        (lambda: canju.parse_records(STUDY.replace("c5a7", "c5c4")), canju.RecordError, "c5c4"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_record_keeps_its_tree(tmp_path, encoding):
    (tmp_path / "棋 谱.pgn").write_text(STUDY, encoding)
    [record] = canju.read_records(tmp_path / "棋 谱.pgn")
    own, other = record.root.variations
    assert (record.title, own.comments, str(other.move)) == ("马擒单象", ["太慢"], "f7d6")
    assert list(map(str, canju.Board(record).move_stack)) == ["e1e0", "c5a7"]
    assert "马四退六" in record.pgn("chinese")


def test_what_is_passed_over_is_warned_of():
    with pytest.warns(canju.RecordWarning, match="c5c4"):
        cut, whole = canju.parse_records(STUDY.replace("c5a7", "c5c4") + "\n" + STUDY, strict=False)
    assert cut.problems and not whole.problems
    with pytest.raises(canju.RecordError):
        canju.Board(cut)


def test_annotate(tables):
    annotation = tables.annotate(canju.parse_records(STUDY)[0], notation="chinese")
    blunder = annotation.notes[0]
    assert (blunder.mark, blunder.after, blunder.better) == ("blunder", "draw", [canju.Move("f7d6")])
    assert (annotation.enters, annotation.wrong_result, annotation.missing) == (0, True, [])
    assert "太慢" in annotation.pgn and "帅五退一" in annotation.pgn
    assert tables.annotate(canju.Board("3k5/9/9/9/9/9/9/9/4K4/C8 w")).missing == ["KCK"]
