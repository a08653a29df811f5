//! The reference board in rp2040js: games are played on its switches' pins, and its lights are read.

use canju::{Metric, Move, Position, Square, Tablebase, Wdl};
use canju_tests::card;
use canju_tests::device::pack;
use canju_tests::hands::{self, Event};
use canju_tests::pico::Pico;
use canju_tests::tables;

const LAST_MOVE: &str = "202020";
const IN_HAND: &str = "ffffff";
const LEGAL: &str = "0000ff";
const WIN: &str = "00ff00";
const DRAW: &str = "ffff00";
const LOSS: &str = "ff0000";
const CHECK: &str = "ff6000";
const WRONG: &str = "ff00ff";

/// The lights as the emulator lists them. A later colour covers an earlier one.
fn lit(lights: impl IntoIterator<Item = (Square, &'static str)>) -> Vec<String> {
    let lights = std::collections::BTreeMap::from_iter(
        lights.into_iter().map(|(at, colour)| (at.to_string(), colour)),
    );
    lights.into_iter().map(|(square, colour)| format!("{square}:{colour}")).collect()
}

fn named(lights: &[(&str, &'static str)]) -> Vec<String> {
    lit(lights.iter().map(|&(name, colour)| (Square::from_iccs(name).unwrap(), colour)))
}

fn work(pico: &mut Pico, events: &[Event]) -> Vec<String> {
    let controls = events.iter().map(|event| match event {
        Event::Lift(square) => format!("lift {square}"),
        Event::Place(square) => format!("place {square}"),
    });
    controls.flat_map(|control| pico.control(&control)).collect()
}

/// Plays a move after a slip, and checks the lights while its piece is in hand and afterwards.
/// Gives the colours of its piece's targets.
fn play(
    pico: &mut Pico,
    tables: &Tablebase,
    position: &Position,
    mv: Move,
    rng: &mut fastrand::Rng,
) -> Vec<&'static str> {
    if rng.u8(..4) == 0 {
        work(pico, &hands::slip(position, None, rng));
    }
    let colour = |mv| match tables.wdl(&position.after(mv)) {
        Ok(Wdl::Loss) => WIN,
        Ok(Wdl::Draw) => DRAW,
        Ok(Wdl::Win) => LOSS,
        Err(_) => LEGAL,
    };
    let moves = position.moves().into_iter().filter(|other| other.from == mv.from);
    let targets = Vec::from_iter(moves.map(|other| (other.to, colour(other))));
    work(pico, &[Event::Lift(mv.from)]);
    assert_eq!(
        pico.lights(),
        lit(targets.iter().copied().chain([(mv.from, IN_HAND)])),
        "{position}"
    );
    work(pico, &[Event::Place(mv.from)]);

    let said = work(pico, &hands::make(position, mv, rng));
    let last = said.iter().rfind(|line| line.starts_with("board move ")).unwrap();
    assert!(last.starts_with(&format!("board move {mv} ")), "{said:?}");
    let next = position.after(mv);
    assert_eq!(pico.ask("fen"), format!("fen {next}"));
    let mut lights = vec![(mv.from, LAST_MOVE), (mv.to, LAST_MOVE)];
    if next.moves().is_empty() {
        lights.extend([(next.king(next.turn()), LOSS), (next.king(!next.turn()), WIN)]);
        assert!(
            said[said.len() - 1].starts_with("board status ")
                && said[said.len() - 1].contains("mate ")
        );
    } else if next.in_check() {
        lights.push((next.king(next.turn()), CHECK));
    }
    assert_eq!(pico.lights(), lit(lights), "{next}");
    targets.into_iter().map(|target| target.1).collect()
}

/// A game from the opening that reaches a won position of the tables, by the first seed that does.
/// Both sides capture whenever they can, and then play their best.
fn game_into(tables: &Tablebase) -> Vec<Move> {
    let game = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut game = canju::Game::new(Position::opening());
        while game.moves().len() < 150
            && game.repetition().is_none()
            && !game.position().material().is_dead_draw()
        {
            let position = *game.position();
            let mv = match tables.probe(&position, Metric::Dtm) {
                Ok(answer) if answer.outcome().wdl() == Wdl::Draw => return None,
                Ok(answer) if answer.best().is_none() => {
                    let before = game.positions().nth(game.moves().len() - 5)?;
                    return tables.wdl(&before).is_ok().then(|| game.moves().to_vec());
                }
                Ok(answer) => answer.best()?,
                Err(_) => {
                    let moves = position.moves().to_vec();
                    let captures =
                        Vec::from_iter(moves.iter().copied().filter(|&mv| position.is_capture(mv)));
                    rng.choice(if captures.is_empty() { moves } else { captures })?
                }
            };
            game.play(mv).unwrap();
        }
        None
    };
    (0..100_000).find_map(game).unwrap()
}

#[test]
#[ignore = "needs rp2040js"]
fn external_a_whole_game_is_played_on_the_switches() {
    let dir = tables::shared(&["KRKAABB", "KARKAB"], Metric::Dtm);
    let packed = pack(&dir, &["KRKAABB", "KARKAB"]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &packed).unwrap();
    let tables = Tablebase::open(file.path()).unwrap();
    let mut pico = Pico::start("pico", None, &[]);
    pico.insert(&card::with_files(&[("CANJU.PAK", 2026, &packed)]));

    let mut position = Position::opening();
    assert_eq!(pico.lights(), lit(position.occupied().map(|square| (square, WRONG))));
    assert_eq!(pico.ask("watch"), "watch on");
    assert_eq!(pico.control(&format!("setup {position}")), [format!("board fen {position}")]);
    assert_eq!(pico.lights(), [""; 0]);

    let mut rng = fastrand::Rng::with_seed(1);
    let mut colours = std::collections::BTreeSet::new();
    let moves = game_into(&tables);
    for &mv in &moves {
        colours.extend(play(&mut pico, &tables, &position, mv, &mut rng));
        position = position.after(mv);
    }
    let measures = pico.measures();
    println!("a game of {} plies, with targets in {colours:?}: {measures:?}", moves.len());
    assert!([LEGAL, WIN, LOSS].iter().all(|colour| colours.contains(colour)));
    assert!(measures.fixed + measures.stack <= 32 << 10);

    pico.control(&format!("setup {}", Position::opening()));
    assert_eq!(pico.ask("fen"), format!("fen {}", Position::opening()));
}

#[test]
#[ignore = "needs rp2040js"]
fn external_the_board_waits_for_what_a_request_has_changed() {
    let flash = pack(&tables::shared(&["KNKB"], Metric::Dtm), &["KNKB"]);
    let mut pico = Pico::start("pico", Some(&flash), &[]);
    let fen = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
    pico.ask(&format!("fen {fen}"));
    assert_eq!(pico.control("place d9"), [""; 0]);
    assert_eq!(pico.lights(), named(&[("f7", WRONG), ("c5", WRONG), ("e1", WRONG)]));
    // Nothing is said unasked.
    assert_eq!([pico.control(&format!("setup {fen}")), pico.control("lift e1")].concat(), [""; 0]);
    let targets = [("e0", DRAW), ("e2", DRAW), ("f1", DRAW), ("e1", IN_HAND)];
    assert_eq!(pico.lights(), named(&targets));
    pico.ask("watch on");
    assert_eq!(pico.control("place a0"), ["board illegal a0 e1"]);
    assert_eq!(pico.lights(), named(&[("a0", WRONG), ("e1", WRONG)]));
    pico.control(&format!("setup {fen}"));

    // A contact that opens for a moment is no event.
    assert_eq!([pico.control("flicker f7"), pico.control("flicker a5")].concat(), [""; 0]);

    // A move that is sent is shown, and carrying it out is not another.
    assert_eq!(pico.ask("move f7d6"), "ok win");
    assert_eq!(pico.lights(), named(&[("f7", WRONG), ("d6", WRONG)]));
    assert_eq!([pico.control("lift f7"), pico.control("place d6")].concat(), [""; 0]);
    assert_eq!(pico.lights(), named(&[("f7", LAST_MOVE), ("d6", LAST_MOVE)]));

    // The game outlasts a restart.
    assert_eq!(pico.control("fault"), ["ready"]);
    assert_eq!(pico.lights(), [""; 0]);
    pico.ask("watch");
    pico.control("lift c5");
    assert_eq!(pico.control("place a7"), ["board move c5a7 ok loss"]);
}
