//! The types of the arguments and results in release 0.1.0's Rust API. The test is that this compiles.

use std::path::{Path, PathBuf};
use std::time::Duration;

#[expect(unused_imports, reason = "each must only be there")]
use canju::{
    Answer, Color, Counts, Foul, Kind, Material, Metric, Move, MoveError, Outcome, Piece, Position,
    RankedMove, Repetition, Square, Wdl,
    bearoff::{
        Board, Chance, Chances, Cube, CubeAction, CubeDecision, CubeOwner, Database, Distribution,
        Equities, Family, Goal, Holds, MatchScore, OnRoll, Play, PositionError, Roll, Setup, Shape,
        ShapeError, Side, finishes_first,
    },
    notation::{MoveText, Notation, Ranks},
};
use canju::{Error, Fingerprint, Game, Generator, Job, Progress, Stats, Tablebase, Verified, Wins};
use canju::{bearoff, notation};
use canju_core::file::Sector;
use canju_core::pack::{Bay, Pack};
use canju_core::xiangqi::probe;

type Result<T> = std::result::Result<T, Error>;

#[test]
fn probing_keeps_its_signatures() {
    type Best = (Outcome, Option<Move>);
    let _: fn(PathBuf) -> Result<Tablebase> = Tablebase::open;
    let _: fn(&Tablebase) -> &Path = Tablebase::path;
    let _: fn(&Tablebase) -> Result<Vec<Material>> = Tablebase::materials;
    let _: fn(&Tablebase, Material, Metric) -> bool = Tablebase::has;
    let _: fn(&Tablebase, &Position) -> Result<Wdl> = Tablebase::wdl;
    let _: fn(&Tablebase, &Position, Metric) -> Result<Outcome> = Tablebase::outcome;
    let _: fn(&Tablebase, &Position, Metric) -> Result<Answer> = Tablebase::probe;
    let _: fn(&Tablebase, &Position, Metric) -> Result<Best> = Tablebase::best;
    let _: fn(&Tablebase, &Position, Metric) -> Result<Vec<Move>> = Tablebase::line;
    let _: fn(&Answer) -> Outcome = Answer::outcome;
    let _: fn(&Answer) -> &[RankedMove] = Answer::moves;
    let _: fn(&Answer) -> Option<Move> = Answer::best;
}

#[test]
fn reading_whole_tables_keeps_its_signatures() {
    let _: fn(&Tablebase, Material) -> Result<Fingerprint> = Tablebase::fingerprint;
    let _: fn(&Tablebase, Material, Metric, Color) -> Result<Wins> = Tablebase::wins;
    let _: fn(&Tablebase, Material, Metric) -> Result<Stats> = Tablebase::stats;
    let _: fn(&Stats) -> Option<(u32, Position)> = Stats::longest;
    let _: fn(&Tablebase, Material) -> Result<Verified> = Tablebase::verify;
    let _: fn(&Verified) -> Material = Verified::material;
    let _: fn(&Verified) -> &[Metric] = Verified::metrics;
    let _: fn(&Verified) -> bool = Verified::is_proved;
    // The sink need be neither `Send` nor `Sync`.
    type LocalSink = std::rc::Rc<dyn Fn(&[u8]) -> Result<()>>;
    let _: fn(&Tablebase, Material, LocalSink) -> Result<[Counts; 2]> =
        |tables, material, sink| tables.export(material, move |bytes: &[u8]| sink(bytes));
}

#[test]
fn generating_keeps_its_signatures() {
    // The observer may borrow, and need not be `Send`.
    fn _build<'a>(dir: &Path, observer: impl Fn(Progress) + Sync + 'a) -> Generator<'a> {
        let generator = Generator::new(dir).metric(Metric::Dtc).threads(1_usize).memory(1_u64);
        generator.checkpoint_every(Duration::ZERO).on_progress(observer)
    }
    let _: fn(&Generator<'static>, &[Material]) -> Result<Vec<Job>> = Generator::plan;
    let _: fn(&Generator<'static>, &[Material]) -> Result<()> = Generator::run;
    let _: fn(&Job) -> Material = Job::material;
    let _: fn(&Job) -> Vec<Material> = Job::needs;
    let _: [fn(&Job) -> u64; 3] = [Job::positions, Job::memory, Job::disk];
    let _: fn(&Job) -> bool = Job::is_built;
}

#[test]
fn games_and_notation_keep_their_signatures() {
    type Parsed<T> = std::result::Result<T, notation::ParseError>;
    let _: fn(Position) -> Game = Game::new;
    let _: fn(&mut Game, Move) -> std::result::Result<(), MoveError> = Game::play;
    let _: [fn(&Game) -> &Position; 2] = [Game::start, Game::position];
    let _: fn(&Game) -> &[Move] = Game::moves;
    let _: fn(&Game) -> Option<Repetition> = Game::repetition;
    let _: fn(&Game, &[Move]) -> Option<Repetition> = Game::repetition_after;
    let _: fn(&str) -> Parsed<Material> = notation::parse_material;
    let _: fn(&str) -> Parsed<Vec<Material>> = notation::parse_materials;
    let _: fn(&str) -> Parsed<Position> = notation::parse_position;
    let _: fn(&str) -> Parsed<Game> = notation::parse_game;
    let _: fn(&str, Option<Ranks>) -> Parsed<Game> = notation::parse_game_with;
    let _: fn(&Position, &str) -> Parsed<Move> = notation::parse_move;
}

#[test]
fn records_and_studies_keep_their_signatures() {
    use canju::records::{Reader, Record};
    use canju::study::{Annotation, Fortress, Search};
    let _: fn(&Path, Option<Ranks>) -> Reader<'static> = |path, ranks| Reader::open(path, ranks);
    let _: fn(&Record) -> Game = Record::main_line;
    let _: fn(&Record, Notation) -> String = Record::to_pgn;
    let _: fn(&Tablebase, &Record, Metric) -> Result<Annotation> = Tablebase::annotate;
    let _: fn(&Annotation) -> Option<(usize, Outcome)> = |annotation| annotation.enters;
    let _: fn(&Tablebase, &Search) -> Result<()> =
        |it, search| it.find(search, |_: &[Position]| Ok(()));
    let _: fn(&Tablebase, &Search) -> Result<()> =
        |it, search| it.fortresses(search, |_: &[Fortress]| Ok(()));
    let _: fn(&Tablebase, &Position) -> Result<Option<bool>> = Tablebase::needs_repetition_rule;
}

#[test]
fn bearoff_keeps_its_signatures() {
    use bearoff::{Generator, Table, Tables};
    let _: fn(Shape) -> Generator = Generator::new;
    let _: fn(&Generator, PathBuf) -> Result<()> = Generator::write;
    let _: fn(PathBuf) -> Result<Table> = Table::open;
    let _: fn(&Table) -> Result<u64> = Table::verify;
    let _: fn(&Table, Goal, &Side) -> Result<Option<Distribution>> = Table::distribution;
    let _: fn(&Table, &Board) -> Result<Option<Equities>> = Table::equities;
    let _: fn(Vec<PathBuf>) -> Result<Tables> = Tables::open;
    let _: fn(&Tables, &Board) -> Result<Chances> = Tables::chances;
}

/// The example in the release's docs/firmware.md.
#[test]
fn a_device_probes_a_released_pack() {
    let flash: &[u8] = include_bytes!("../../version-1/small.pak");
    let (mut sectors, mut bays) = ([Sector::EMPTY; 8], [Bay::EMPTY; 4]);
    let mut pack = Pack::new(flash, &mut sectors, &mut bays);
    let position: Position = "9/4k4/9/9/9/9/P8/9/3p5/3K5 w".parse().unwrap();
    let metric = pack.catalogue().unwrap().metric();
    let (outcome, best) = probe::best(&mut pack, &position, metric).unwrap();
    assert_eq!((outcome, best.is_some()), (Outcome::Win(21), true));
}
