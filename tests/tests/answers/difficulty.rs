//! How hard a position is to win or to hold.

use canju::study::{Difficulty, HOLD_PLIES};
use canju::{Game, Metric, Position, Query, Tablebase, Wdl};
use canju_core::xiangqi::Status;
use canju_tests::plain::random_position;
use canju_tests::tables::{results_alone, shared};
use fastrand::Rng;

fn open() -> Tablebase {
    Tablebase::open(shared(&["KNKB", "KRKN"], Metric::Dtm)).unwrap()
}

fn sample(tables: &Tablebase, material: &str, result: Wdl, count: usize) -> Vec<Position> {
    let rng = &mut Rng::with_seed(6);
    let positions = std::iter::repeat_with(|| random_position(material.parse().unwrap(), rng));
    positions.filter(|it| tables.wdl(it).unwrap() == result).take(count).collect()
}

fn difficulty(tables: &Tablebase, position: &Position) -> Difficulty {
    tables.difficulty(position, Metric::Dtm).unwrap().unwrap()
}

/// The right moves and all the moves, at each turn of the side that starts a game.
fn choices(tables: &Tablebase, game: &Game) -> Vec<(usize, usize)> {
    let turns = game.positions().take(game.moves().len()).step_by(2);
    let count = |position: Position| {
        let answer = tables.probe(&position, Metric::Dtm).unwrap();
        let right = answer.moves().iter().filter(|it| it.outcome.wdl() == answer.outcome().wdl());
        (right.count(), answer.moves().len())
    };
    turns.map(count).collect()
}

fn check(found: Difficulty, choices: &[(usize, usize)], start: &Position) {
    let points =
        |&(right, all): &(usize, usize)| 10 + (10.0 * (all as f64 / right as f64).log2()) as u32;
    let only_moves = choices.iter().filter(|&&(right, all)| right == 1 && all > 1).count();
    assert_eq!(
        (found.turns as usize, found.only_moves as usize, found.points),
        (choices.len(), only_moves, choices.iter().map(points).sum()),
        "{start}"
    );
}

#[test]
fn a_win_counts_every_turn_of_its_line() {
    let tables = open();
    for start in ["KNKB", "KRKN"].into_iter().flat_map(|it| sample(&tables, it, Wdl::Win, 50)) {
        let mut game = Game::new(start);
        tables.line(&start, Metric::Dtm).unwrap().into_iter().for_each(|mv| game.play(mv).unwrap());
        check(difficulty(&tables, &start), &choices(&tables, &game), &start);
    }
}

#[test]
fn a_draw_counts_the_turns_that_could_lose_it_against_the_librarys_own_play() {
    let (tables, dir) = (open(), results_alone(&["KNKB"]));
    let bare = Tablebase::open(&dir).unwrap();
    let mut hard = 0;
    for start in sample(&tables, "KNKB", Wdl::Draw, 60) {
        let mut game = Game::new(start);
        let is_over = |game: &Game| Status::of(&start, game.moves().to_vec(), None).is_over();
        while game.moves().len() < HOLD_PLIES && !is_over(&game) {
            let mv = tables.ask(&Query::new(&game)).unwrap().best().unwrap().mv;
            game.play(mv).unwrap();
        }
        let mut choices = choices(&tables, &game);
        choices.retain(|(right, all)| right < all);
        let found = difficulty(&bare, &start);
        check(found, &choices, &start);
        hard += usize::from(found.points > 0);
    }
    // The horse's side, which is half of them, has nothing to fear.
    assert!((15..45).contains(&hard), "{hard}");
}

#[test]
fn of_two_wins_of_one_length_the_one_with_fewer_right_moves_is_harder() {
    let tables = open();
    let points = |material| {
        let wins = sample(&tables, material, Wdl::Win, 300).into_iter();
        let found = wins.map(|it| difficulty(&tables, &it)).filter(|it| it.turns == 5);
        let points = Vec::from_iter(found.map(|it| it.points));
        points.iter().sum::<u32>() / points.len() as u32
    };
    // A rook beats a horse with most of its moves, and a horse an elephant with few.
    assert!(points("KNKB") > points("KRKN"));
}

#[test]
fn a_loss_has_none() {
    let tables = open();
    for start in sample(&tables, "KNKB", Wdl::Loss, 5) {
        assert_eq!(tables.difficulty(&start, Metric::Dtm).unwrap(), None);
    }
}
