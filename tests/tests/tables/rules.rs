//! Moves, FEN errors, and each clause of docs/rules.md on threats, chases and answers.

use canju::{Color, Kind, Move, Piece, Position, Square};
use canju_tests::reference::records;

fn square(name: &str) -> Square {
    mv(&name.repeat(2)).from
}

fn mv(text: &str) -> Move {
    Move::from_iccs(text).unwrap()
}

/// A position from a list such as `Ra1 na5`. Unless listed, the kings are on d0 and f9.
fn board(pieces: &str, turn: Color) -> Position {
    let kings = ["Kd0", "kf9"].into_iter().filter(|king| !pieces.contains(&king[..1]));
    let pieces = pieces.split(' ').chain(kings).map(|word| {
        let letter = word.chars().next().unwrap();
        let color = if letter.is_uppercase() { Color::Red } else { Color::Black };
        (square(&word[1..]), Piece::new(color, Kind::from_letter(letter).unwrap()))
    });
    Position::new(pieces, turn).unwrap()
}

/// Whether the first piece of the list, which attacks the second, threatens it.
fn threat(pieces: &str) -> bool {
    let (position, [hunter, target]) =
        (board(pieces, Color::Red), [&pieces[1..3], &pieces[5..7]].map(square));
    let found = position.threatens(hunter, target);
    assert_eq!(position.swapped().threatens(hunter.flipped(), target.flipped()), found);
    found
}

#[test]
fn kings_and_pawns_threaten_nothing_and_a_check_is_no_threat() {
    assert!(!threat("Kd0 nd1"));
    assert!(!threat("Pa5 na6"));
    assert!(threat("Ra5 na6"));
    assert!(!board("Ra9", Color::Black).threatens(square("a9"), square("f9")));
}

#[test]
fn a_pawn_can_be_threatened_once_it_has_crossed_the_river() {
    assert!(!threat("Ra0 pa5"));
    assert!(threat("Ra0 pa4"));
}

#[test]
fn horses_and_cannons_threaten_even_a_protected_rook() {
    assert!(threat("Nb2 rc4 rc8"));
    assert!(threat("Ca0 ra5 Pa3 ri5"));
    assert!(!threat("Nb2 cc4 rc8"));
    assert!(!threat("Bc0 re2 re8"));
    assert!(threat("Bc0 re2"));
}

#[test]
fn an_offer_to_exchange_is_no_threat() {
    assert!(!threat("Ra1 ra5"));
    assert!(!threat("Nb2 nc4"));
    assert!(threat("Nb2 nc4 Pc3"), "the other horse's leg is blocked");
    assert!(threat("Ra5 rf5 Rf1"), "the other rook is pinned");
}

#[test]
fn only_a_legal_recapture_protects() {
    assert!(!threat("Ra1 na5 ri5"));
    assert!(threat("Ra1 na5 rf5 Rf1"), "the protector is pinned");
    assert!(!threat("Ra8 nf8"));
    assert!(threat("Ra8 nf8 Kf0"), "the kings would face each other");
    assert!(!threat("Ra1 na5 ci5 pe5"));
    assert!(threat("Ra1 na5 ci5"), "the cannon has no screen");
}

#[test]
fn any_other_unpinned_capture_is_a_threat() {
    assert!(threat("Ra1 na5"));
    assert!(threat("Ae1 pf2"));
    assert!(!threat("Nd2 cc4 rd8"), "pinned by a rook");
    assert!(!threat("Nf2 ce4 Kf0"), "pinned by the other king");
    assert!(threat("Ra1 na7 rd5"), "a check that stands is ignored");
}

/// The squares of the pieces that a move of Red's chases.
fn chased(pieces: &str, text: &str) -> String {
    let position = board(pieces, Color::Red);
    assert!(position.play(mv(text)).is_some());
    position.chased(mv(text)).map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_chase_is_a_new_threat() {
    assert_eq!(chased("Rb1 na7", "b1a1"), "a7");
    assert_eq!(chased("Ra1 na7", "a1a2"), "", "it slides along the line");
    assert_eq!(chased("Ra1 na7", "d0d1"), "", "the threat stood before");
    assert_eq!(chased("Ra1 Na3 na7", "a3c4"), "a7", "it is discovered");
    assert_eq!(chased("Ca1 Nc2 na7", "c2a3"), "a7", "a screen arrives");
    assert_eq!(chased("Ca1 Pa5 na8", "a5a6"), "a8", "a screen moves between the two");
}

#[test]
fn one_move_can_chase_two_pieces_or_check_and_chase() {
    assert_eq!(chased("Nc3 rc7 re7", "c3d5"), "c7 e7");
    assert_eq!(chased("Nc6 rg6", "c6e7"), "g6");
    assert!(board("Nc6 rg6", Color::Red).after(mv("c6e7")).in_check());
}

/// Whether a move of Black's answers the chase of the second piece of the list.
fn answers(pieces: &str, text: &str) -> bool {
    let position = board(pieces, Color::Black);
    assert!(threat(pieces) && position.play(mv(text)).is_some());
    position.answers(mv(text), square(&pieces[5..7]))
}

#[test]
fn an_answer_lifts_a_threat() {
    assert!(answers("Ra1 ca5", "a5b5"));
    assert!(!answers("Ra1 ca5", "a5a6"), "it stays on the line");
    assert!(answers("Nb2 rc4", "c4c5"), "a horse has no line");
    assert!(answers("Ra1 ca5 ri9", "i9i5"), "it is protected");
    assert!(answers("Ra1 ca5 ri3", "i3a3"), "the way is blocked");
    assert!(!answers("Ra1 ca5", "f9f8"));
}

#[test]
fn a_bad_fen_is_refused_with_its_cause() {
    let cases = [
        ("", "empty"),
        ("4k4/9/9/9/9/9/9/9/3K5 w", "this one has 9"),
        ("4k4/9/9/8/9/9/9/9/9/3K5 w", "rank 6 of the FEN has 8 files"),
        ("4k4/9/9/9/9/9/9/9/9R/3K5 w", "rank 1 of the FEN has 10 files"),
        ("4k4/9/9/9/4Q4/9/9/9/9/3K5 w", "'Q' on rank 5"),
        ("4k4/9/9/9/9/9/9/9/9/3K5 x", "side to move"),
        ("4k4/9/9/9/9/9/9/9/9/3K5 w KQkq", "move counters"),
        ("9/9/9/9/9/9/9/9/9/3K5 w", "Black has no king"),
        ("4k4/9/9/9/9/9/9/c8/9/R2B1K3 w", "Red elephant on d0"),
        ("4k4/4a4/4a4/9/9/9/4P4/4C4/9/4K4 w", "Black advisor on e7"),
        ("4k4/9/9/9/9/9/9/9/9/2K6 w", "Red king on c0"),
        ("4k4/9/9/1p7/9/9/9/9/9/3K5 w", "Black pawn on b6"),
        ("4k4/9/9/9/9/9/9/9/9/RRRK5 w", "Red rook on c0 is one too many"),
        ("4k4/9/9/9/9/P8/P8/9/9/3K5 w", "Red pawns on a3 and a4"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "Red king on e0 and the Black king on e9 face"),
        ("R3k4/9/9/9/9/9/9/9/9/3K5 w", "Black king on e9 is in check from the Red rook on a9"),
    ];
    for (fen, cause) in cases {
        let error = fen.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{fen}: {error}");
    }
}

/// Checks the reference's perft counts that lie in a range.
fn perft(sizes: impl std::ops::RangeBounds<u64>) {
    let mut checked = 0;
    for record in records("xiangqi/inputs.tsv").iter().filter(|record| record["kind"] == "perft") {
        let position: Position = record["input"].parse().unwrap();
        for entry in record["meaning"].split(' ') {
            let (depth, count) = entry[1..].split_once('=').unwrap();
            let depth = depth.parse().unwrap();
            let count = count.parse().unwrap();
            if sizes.contains(&count) {
                assert_eq!(position.perft(depth), count, "{position} at depth {depth}");
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

#[test]
#[ignore = "reads the reference"]
fn the_small_perft_counts_match() {
    perft(..5_000_000);
}

#[test]
#[ignore = "reads the reference, and counts 800 million moves"]
fn full_the_large_perft_counts_match() {
    perft(5_000_000..);
}
