//! The choice among moves that draw: it sets traps, does not repeat, and gives nothing away.

use std::path::Path;
use std::process::Command;

use canju::{Color, Game, Metric, Move, Position, Query, Tablebase, Wdl};
use canju_core::xiangqi::Status;
use canju_core::xiangqi::limit::Limit;
use canju_tests::defender::careful_move;
use canju_tests::device;
use canju_tests::gui::Gui;
use canju_tests::plain::random_position;
use canju_tests::tables::{large, results_alone, shared};
use fastrand::Rng;

const LIMIT: u32 = 120;

/// The plies of an exercise in holding a draw.
const EXERCISE: usize = 20;

/// A rook against the full guard, where it is a draw.
const FORTRESS: &str = "3ak1b2/4a4/4b4/6R2/9/9/9/9/9/5K3 w";

fn open(materials: &[&str]) -> Tablebase {
    Tablebase::open(shared(materials, Metric::Dtm)).unwrap()
}

fn best(tables: &Tablebase, game: &Game) -> Move {
    tables.ask(&Query::new(game).hurry()).unwrap().best().unwrap().mv
}

fn status(game: &Game) -> Status {
    let limit = Limit { plies: LIMIT, clock: game.clock() };
    Status::of(game.start(), game.moves().iter().copied(), Some(limit))
}

/// The game as an engine is told it.
fn text_of(game: &Game) -> String {
    let moves: String = game.moves().iter().map(|mv| format!(" {mv}")).collect();
    format!("{} - - 0 1 moves{moves}", game.start())
}

/// A position of a material that has this result for Red, who is to move and can.
fn start(tables: &Tablebase, material: &str, result: Wdl, rng: &mut Rng) -> Position {
    let mut positions = (0..100_000).map(|_| random_position(material.parse().unwrap(), rng));
    let is_wanted = |it: &Position| {
        it.turn() == Color::Red && tables.wdl(it).unwrap() == result && !it.moves().is_empty()
    };
    positions.find(is_wanted).expect(material)
}

/// Plays a game to its end.
fn play(
    start: Position,
    mut red: impl FnMut(&Game) -> Move,
    mut black: impl FnMut(&Game) -> Move,
) -> Game {
    let mut game = Game::new(start);
    while !status(&game).is_over() {
        let mv = if game.position().turn() == Color::Red { red(&game) } else { black(&game) };
        game.play(mv).unwrap();
    }
    game
}

/// What has become of some drawn games, for Red.
#[derive(Debug, Default)]
struct Score {
    won: u64,
    /// The games in which Black went wrong within the length of an exercise.
    won_early: u64,
    lost: u64,
}

/// Red's score against the careful defender. Each game has a seed of its own, so that all players
/// get the same positions.
fn score(
    tables: &Tablebase,
    material: &str,
    games: u64,
    mut red: impl FnMut(&Game) -> Move,
) -> Score {
    let mut score = Score::default();
    for seed in 0..games {
        let rng = &mut Rng::with_seed(seed);
        let start = start(tables, material, Wdl::Draw, rng);
        let game = play(start, &mut red, |game| careful_move(game.position(), rng));
        let is_decided = |position: Position| tables.wdl(&position).unwrap() != Wdl::Draw;
        match status(&game).winner() {
            Some(Color::Red) => {
                score.won += 1;
                score.won_early += u64::from(game.positions().take(EXERCISE + 1).any(is_decided));
            }
            Some(Color::Black) => score.lost += 1,
            None => {}
        }
    }
    score
}

#[test]
fn it_beats_a_careful_defender_far_more_often_than_the_first_drawing_move_does() {
    let tables = open(&["KNKB"]);
    let first = |game: &Game| tables.best(game.position(), Metric::Dtm).unwrap().1.unwrap();
    let plain = score(&tables, "KNKB", 60, first);
    let pressing = score(&tables, "KNKB", 60, |game| best(&tables, game));
    assert!(pressing.won >= 2 * plain.won && pressing.lost == 0, "{pressing:?}, {plain:?}");
}

/// Prints the figures of docs/opponent.md. Those of release 0.1.0 need its path in `$CANJU_RELEASE`.
#[test]
#[ignore = "takes minutes"]
fn full_drawn_games_against_a_careful_defender() {
    const MATERIALS: [&str; 3] = ["KRKAABB", "KRKBBN", "KNKB"];
    const GAMES: u64 = 500;
    let by_engine = |mut gui: Gui, dir: &Path, material| {
        let red = |game: &Game| gui.best(&format!("position fen {}\ngo", text_of(game)));
        score(&Tablebase::open(dir).unwrap(), material, GAMES, red)
    };
    let (dir, released) = (large(&MATERIALS, Metric::Dtm), tempfile::tempdir().unwrap());
    for material in MATERIALS {
        let now = by_engine(Gui::new(&dir, "uci"), &dir, material);
        println!("{material}, {GAMES} games: {now:?}");
        assert!(now.lost == 0 && now.won >= GAMES * 95 / 100);

        let Some(release) = std::env::var_os("CANJU_RELEASE") else { continue };
        let command = |arguments: &[&str]| {
            let mut command = Command::new(&release);
            command.env("CANJU_DIR", released.path()).args(arguments);
            command
        };
        assert!(command(&["generate", material]).output().unwrap().status.success());
        let before = by_engine(Gui::start(&mut command(&["engine"]), "uci"), &dir, material);
        let ratio = now.won as f64 / before.won as f64;
        println!("  the release: {before:?}; {ratio:.2} times as many are won now");
        assert!(now.won > before.won);
    }
}

#[test]
fn the_rook_tests_a_fortress_and_does_not_repeat() {
    let tables = open(&["KRKAABB"]);
    let choose = |game: &Game| best(&tables, game);
    let game = play(FORTRESS.parse().unwrap(), choose, choose);
    assert_eq!(status(&game).winner(), None);

    let positions = Vec::from_iter(game.positions().take(2 * EXERCISE));
    let mut traps = 0;
    for (ply, position) in positions.iter().enumerate().skip(1).step_by(2) {
        assert!(!positions[..ply].contains(position), "{}", text_of(&game));
        let loses = |&mv: &Move| tables.wdl(&position.after(mv)).unwrap() == Wdl::Win;
        traps += usize::from(position.moves().iter().any(loses));
    }
    assert!(traps >= EXERCISE * 3 / 4, "{traps} traps in {}", text_of(&game));
}

/// A move that keeps the table's result, and goes back to an earlier position if it can. That is
/// how a player who likes checks and chases would be led into a perpetual one.
fn repeating_move(tables: &Tablebase, game: &Game, rng: &mut Rng) -> Move {
    let position = game.position();
    let mut moves = position.moves().to_vec();
    rng.shuffle(&mut moves);
    let merit = |&mv: &Move| {
        let next = position.after(mv);
        (tables.wdl(&next).unwrap().reversed(), game.positions().filter(|&it| it == next).count())
    };
    moves.into_iter().max_by_key(merit).unwrap()
}

/// What a device plays after a game.
fn on_a_device(pack: &[u8], game: &Game) -> Move {
    let moves: String = game.moves().iter().map(|mv| format!("move {mv}\n")).collect();
    let requests = format!("fen {}\n{moves}best\n", game.start());
    let replies = device::serve(&mut canju_firmware::Flash::new(pack), requests.bytes().map(Ok));
    Move::from_iccs(replies.last().unwrap().split(' ').nth(2).unwrap()).unwrap()
}

#[test]
fn no_draw_is_lost_to_a_player_who_makes_no_mistake_and_repeats() {
    let materials = ["KRKR", "KCKN", "KNKN", "KNKP", "KPKN", "KBKN"];
    let tables = open(&materials);
    let pack = device::pack(tables.path(), &materials);
    let rng = &mut Rng::with_seed(25);
    for material in materials.repeat(3) {
        let start = start(&tables, material, Wdl::Draw, rng);
        let players: [&dyn Fn(&Game) -> Move; 2] =
            [&|game| best(&tables, game), &|game| on_a_device(&pack, game)];
        for red in players {
            let game = play(start, red, |game| repeating_move(&tables, game, rng));
            assert_ne!(status(&game).winner(), Some(Color::Black), "{}", text_of(&game));
        }
    }
}

#[test]
fn a_device_plays_as_the_host_does_in_a_small_ending() {
    let tables = open(&["KNKB"]);
    let pack = device::pack(tables.path(), &["KNKB"]);
    let rng = &mut Rng::with_seed(26);
    for _ in 0..10 {
        let mut game = Game::new(start(&tables, "KNKB", Wdl::Draw, rng));
        while game.moves().len() < EXERCISE && !status(&game).is_over() {
            let mv = best(&tables, &game);
            assert_eq!(on_a_device(&pack, &game), mv, "{}", text_of(&game));
            game.play(mv).unwrap();
        }
    }
}

#[test]
fn a_piece_is_not_given_up_for_the_sake_of_a_single_right_reply() {
    let tables = open(&["KRKAABB"]);
    let rng = &mut Rng::with_seed(27);
    let mut tempted = 0;
    for _ in 0..200 {
        let position = start(&tables, "KRKAABB", Wdl::Draw, rng);
        let is_gift = |mv: Move| {
            let next = position.after(mv);
            next.moves().iter().any(|&reply| next.is_capture(reply))
        };
        let advice = tables.ask(&Query::new(&Game::new(position))).unwrap();
        let draws = advice.moves().iter().filter(|it| it.value.wdl() == Wdl::Draw);
        let gifts = Vec::from_iter(draws.map(|it| is_gift(it.mv)));
        assert!(gifts.is_sorted(), "{position}");
        tempted += usize::from(gifts.contains(&true));
    }
    assert!(tempted > 20, "{tempted}");
}

#[test]
fn results_alone_give_a_draw_the_same_move_and_a_loser_its_best_chance() {
    let (tables, dir) = (open(&["KNKB"]), results_alone(&["KNKB"]));
    let bare = Tablebase::open(&dir).unwrap();
    let rng = &mut Rng::with_seed(28);
    let winning_replies = |position: Position| {
        let wins = |&&mv: &&Move| tables.wdl(&position.after(mv)).unwrap() == Wdl::Loss;
        position.moves().iter().filter(wins).count()
    };
    let (mut chosen, mut first) = (0, 0);
    for _ in 0..100 {
        let drawn = Game::new(start(&tables, "KNKB", Wdl::Draw, rng));
        assert_eq!(best(&bare, &drawn), best(&tables, &drawn), "{}", drawn.start());
        let lost = start(&tables, "KBKN", Wdl::Loss, rng);
        chosen += winning_replies(lost.after(best(&bare, &Game::new(lost))));
        first += winning_replies(lost.after(lost.moves()[0]));
    }
    assert!(chosen < first, "{chosen} winning replies, against {first}");
}

#[test]
fn a_deeper_table_that_is_missing_or_damaged_changes_no_value() {
    // The elephant is to move, so only a reply can lead to the table without it.
    let whole = open(&["KNKB"]);
    let rng = &mut Rng::with_seed(29);
    let reaches_it = |position: &Position| {
        let exposes = |&mv: &Move| {
            let next = position.after(mv);
            next.moves().iter().any(|&reply| next.is_capture(reply))
        };
        position.moves().iter().any(exposes)
    };
    let starts = std::iter::repeat_with(|| start(&whole, "KBKN", Wdl::Draw, rng));
    let games = Vec::from_iter(starts.filter(reaches_it).take(20).map(Game::new));

    let dir = results_alone(&["KNKB"]);
    let deeper = dir.path().join("KNK.wdl");
    let spoilers: [fn(&Path); 2] =
        [|path| std::fs::write(path, "junk").unwrap(), |path| std::fs::remove_file(path).unwrap()];
    for spoil in spoilers {
        spoil(&deeper);
        let tables = Tablebase::open(&dir).unwrap();
        for game in &games {
            let advice = tables.ask(&Query::new(game).limit(0)).unwrap();
            for choice in advice.moves() {
                let result = whole.wdl(&game.position().after(choice.mv)).unwrap().reversed();
                assert_eq!(choice.value.wdl(), result, "{}", game.start());
            }
            assert_eq!(advice.value().wdl(), Wdl::Draw, "{}", game.start());
        }
    }
}
