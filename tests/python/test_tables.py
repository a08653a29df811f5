"""Generating and probing, and the command."""

import json
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy
import pytest

import canju

WON = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w"
SIGNS = {"win": 1, "draw": 0, "loss": -1}


def command(name, *words, **options):
    program = shutil.which(name, path=Path(sys.executable).parent)
    return subprocess.run([program, *map(str, words)], capture_output=True, encoding="utf-8", check=False, **options)


def test_a_probe_is_the_commands(tables, folder):
    answer = tables.probe(WON)
    assert f"{answer.result} {answer.plies} {answer.best}" == "win 9 f7d6"
    printed = json.loads(command("canju", "probe", WON, "--json", "--line", "--dir", folder).stdout)
    assert [{"move": str(it.move), "result": it.result, "plies": it.plies} for it in answer.moves] == printed["moves"]
    assert list(map(str, tables.line(WON))) == printed["line"]


def test_results_alone_answer_and_mark(tmp_path):
    canju.generate("KNKB", tmp_path, metric="wdl")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["KNK.wdl", "KNKB.wdl"]
    with canju.Tablebase(tmp_path) as tables:
        answer = tables.probe(WON)
        assert (answer.result, answer.plies, str(answer.best), answer.metric) == ("win", None, "f7d6", "wdl")
        board = canju.Board(WON)
        board.push("e1e0")
        assert [note.mark for note in tables.annotate(board).notes] == ["blunder"]
        with pytest.raises(canju.MissingTableError):
            tables.line(WON)


def test_the_commands_fail_and_play_as_the_programs_do(folder):
    assert command("canju", "probe", "nonsense", "--dir", folder).returncode == 1
    assert command("canju", "--no-such-flag").returncode == 2
    played = command("canju-engine", "--dir", folder, input=f"uci\nposition fen {WON}\ngo\n")
    assert "bestmove f7d6" in played.stdout


def test_the_clock_comes_from_a_text_or_a_board(tables):
    late = f"{WON} - - 98 60"
    assert [tables.probe(it, limit=100).limit for it in (WON, late, canju.Board(late))] == ["holds", "drawn", "drawn"]
    assert tables.probe(late, limit=0).limit is None


def test_many_positions_get_the_answers_of_each(tables):
    positions = tables.find("KRKN", count=5000)
    expected = [SIGNS[tables.wdl(it)] for it in positions]
    assert set(expected) == {-1, 0, 1}
    assert tables.wdl_many(positions).tolist() == tables.wdl_many(it.fen for it in positions).tolist() == expected
    assert [SIGNS[it.result] for it in tables.probe_many(positions[:300])] == expected[:300]
    assert tables.wdl_many([]).shape == (0,)
    with pytest.raises(TypeError):
        tables.wdl_many(WON)


def test_other_threads_run_during_a_batch(tables):
    positions = tables.find("KRKN", count=2000)
    answers = []
    interval = sys.getswitchinterval()
    # Now a thread gives way only by releasing the GIL.
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=lambda: answers.extend(tables.probe_many(positions)))
        worker.start()
        ran_meanwhile = not answers
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert ran_meanwhile and len(answers) == 2000


def test_the_array_has_each_positions_result(tables):
    results = tables.results("KBKN")
    assert results.array.shape == (2, 9, 7, 9, 90) and results.pieces == list("KBkn")
    assert numpy.count_nonzero(results.array == 3) == len(tables.find("KBKN", result="win", count=None))
    for position in tables.find("KBKN", count=300):
        places = {letter: square for square, letter in position.pieces.items()}
        place = [squares.index(places[it]) for it, squares in zip(results.pieces, results.squares, strict=True)]
        assert results.array[(int(position.turn == "black"), *place)] == SIGNS[tables.wdl(position)] + 2


def test_find(tables):
    found = tables.find("KNKB", plies=9, unique=True, places=["k@d9"], count=3, seed=1)
    assert len(found) == 3 and found == tables.find("KNKB", plies=(9, 9), unique=True, places="k@d9", count=3, seed=1)
    for answer in tables.probe_many(found):
        assert (answer.plies, answer.moves[1].result, answer.position.pieces["d9"]) == (9, "draw", "k")


def test_a_missing_table_is_named_and_then_found(tmp_path, folder):
    tables, fen = canju.Tablebase([tmp_path, folder]), "3ak4/9/9/9/9/4N4/9/9/9/4K4 w"
    with pytest.raises(canju.MissingTableError, match="canju generate KNKA") as raised:
        tables.wdl_many([WON, fen])
    canju.generate(raised.value.material, tmp_path)
    assert tables.probe(fen).plies == 33 and tables.materials().count("KNK") == 1


def test_each_failure_has_its_exception(tmp_path, folder):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / "KNKB.wdl").write_bytes(b"cut short")
    with canju.Tablebase(tmp_path) as tables, pytest.raises(canju.DamagedTableError, match=r"KNKB\.wdl"):
        tables.probe(WON)
    with pytest.raises(canju.InvalidInputError, match="closed"):
        tables.probe(WON)
    with pytest.raises(canju.TooLargeError):
        canju.generate("KRNKAABBR", tmp_path, memory=1 << 20)
    with pytest.raises(canju.FileError):
        canju.generate("KNK", tmp_path / "KNKB.wdl")


def test_ctrl_c_stops_the_work_and_a_second_call_ends_it(tmp_path):
    # Python ignores Ctrl-C if a shell has started it in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        canju.generate("KRCKR", tmp_path, threads=1, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    assert "KRCKR" not in canju.Tablebase(tmp_path).materials()
    shares = []
    canju.generate("KRCKR", tmp_path, progress=lambda _, done: shares.append(done))
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)
    assert canju.Tablebase(tmp_path).probe("9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w").plies == 23


def test_bearoff(tmp_path):
    canju.bearoff.generate(tmp_path / "five.bd", points=5, format="gnubg")
    assert (tmp_path / "five.bd").read_bytes().startswith(b"gnubg-OS")
    with canju.bearoff.Database(tmp_path / "five.bd") as database:
        answer = database.probe("0,1,0,0,1/0,1,1", roll=52)
        assert answer.win == pytest.approx(0.67, abs=0.01) and answer.plays[0] == "5/off 2/off"
        with pytest.raises(canju.ContactError):
            database.probe("4HPwATDgc/ABMA")
    assert canju.bearoff.Database(tmp_path).probe("0,1,0,0,1/0,1,1").details["cube"]["play"] == "money"


def test_bearoff_at_a_score(tmp_path):
    database = canju.bearoff.Database(tmp_path)
    ids = "kQcAgEoDAAAAAA:UQngABAAIAAA"
    assert database.probe(ids).details["cube"]["match"]["double_take"] == pytest.approx(0.877719, abs=1e-6)
    assert database.probe(ids, exact=False).details["cube"]["match"] is None
    assert database.probe("0,0,0,0,0,0,1/1", exact=True).details["solved"]
    with pytest.raises(OSError, match=r"absent\.xml"):
        database.probe(ids, met=tmp_path / "absent.xml")
