//! The game and the pack, which all ports and the board share, and what each request does to them.

use canju_core::bearoff::Board;
use canju_core::xiangqi::follow::{Game, Reading, Sensors, Terms};
use canju_core::xiangqi::probe::{self, MOVE_LIMIT, Tables};
use canju_core::xiangqi::{Move, Position, Square, Squares, Status, Wdl};

use crate::library::{Library, Memory};
use crate::log::log;
use crate::medium::Medium;
use crate::reply::{Cost, Refusal, Reply, Said, Verdict, moves_from};
use crate::request::Request;

/// What a board can measure, for the `cost` request. `()` measures nothing.
pub trait Meter {
    /// Starts counting instructions from 0.
    fn start(&mut self) {}

    /// The instructions since [`start`](Self::start).
    fn instructions(&mut self) -> Option<u64> {
        None
    }

    /// The most bytes of stack that have ever been in use.
    fn stack(&mut self) -> Option<usize> {
        None
    }
}

impl Meter for () {}

/// A pack, and the game in progress if there is one.
pub struct Session<'a> {
    library: Library<'a>,
    game: Game,
    /// `None` until a game has been started.
    sensors: Option<Sensors>,
    limit: Option<u32>,
    /// Rises whenever the game or the sensors may have changed.
    revision: u32,
    meter: &'a mut dyn Meter,
    cost: Cost,
}

/// The result for the side that plays a legal move.
fn result_of<T: Tables>(tables: &mut T, position: &Position, mv: Move) -> Result<Wdl, T::Error> {
    probe::wdl(tables, &position.after(mv)).map(Wdl::reversed)
}

impl<'a> Session<'a> {
    /// A session with no game yet. Nothing is read until a request needs it.
    #[inline]
    pub fn new<const SECTORS: usize, const BAYS: usize>(
        medium: &'a mut dyn Medium,
        memory: &'a mut Memory<SECTORS, BAYS>,
        meter: &'a mut dyn Meter,
    ) -> Self {
        log!(info, "canju {=str} is ready", env!("CARGO_PKG_VERSION"));
        Self {
            library: Library::new(medium, memory),
            game: Game::new(Position::opening()),
            sensors: None,
            limit: Some(MOVE_LIMIT),
            revision: 0,
            meter,
            cost: Cost::default(),
        }
    }

    /// The game in progress.
    pub fn game(&self) -> Option<&Game> {
        self.sensors.map(|_| &self.game)
    }

    /// Starts a game from a position, in which `clock` plies have passed without a capture.
    pub fn start(&mut self, position: &Position, clock: u32) {
        self.game.restart(position, clock);
        self.expect_the_position();
    }

    /// Forgets the game and its limit.
    pub(crate) fn start_afresh(&mut self) {
        self.sensors = None;
        self.limit = Some(MOVE_LIMIT);
        self.revision = self.revision.wrapping_add(1);
    }

    /// A number that changes when the game or what is known of the board does.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// After a change to the game that the sensors did not make, they start from its position.
    fn expect_the_position(&mut self) {
        self.sensors = Some(Sensors::new(&self.game));
        self.revision = self.revision.wrapping_add(1);
    }

    /// The line for a reply that has just been made.
    pub(crate) fn said<'s>(&'s self, reply: &'s Reply) -> Said<'s> {
        Said(reply, self.game.position())
    }

    pub(crate) fn sensed(&self) -> Option<Squares> {
        self.sensors.map(|sensors| sensors.occupied())
    }

    #[inline(never)]
    pub(crate) fn status(&self) -> Option<Status> {
        self.game().map(|game| game.status(self.limit))
    }

    /// Tells the sensors that a square has been filled or emptied.
    #[inline(never)]
    pub(crate) fn sense(&mut self, square: Square, is_filled: bool) -> Option<Reading> {
        let event = if is_filled { Sensors::place } else { Sensors::lift };
        self.revision = self.revision.wrapping_add(1);
        Some(event(self.sensors.as_mut()?, &mut self.game, square))
    }

    /// The reply to the event that has just been sensed.
    pub(crate) fn explain(&mut self, reading: Reading) -> Reply {
        let has_moved = matches!(reading, Reading::Moved(_) | Reading::Replaced(..));
        Reply::Sensed(reading, if has_moved { self.judge_last_move() } else { None })
    }

    /// Gives each legal target of a piece whose result for the mover a table knows.
    #[inline(never)]
    pub(crate) fn judge_targets(&mut self, from: Square, mut judged: impl FnMut(Square, Wdl)) {
        let targets = self.game.targets(from);
        let position = self.game.position();
        // A capture can lead into the tables from outside them, so one failure does not end this.
        let _ = self.library.ask(|pack| {
            let mut outcome = Ok(());
            for to in targets {
                match result_of(pack, position, Move { from, to }) {
                    Ok(result) => judged(to, result),
                    Err(error) => outcome = Err(error),
                }
            }
            outcome
        });
    }
}

// The handlers are kept apart, or the deepest search would carry all their frames.
impl Session<'_> {
    fn require_game(&self) -> Result<&Game, Refusal> {
        self.game().ok_or(Refusal::NoPosition)
    }

    #[inline(never)]
    fn best(&mut self) -> Result<Reply, Refusal> {
        self.require_game()?;
        let (game, limit) = (&self.game, self.limit);
        Ok(Reply::Answer(self.library.ask(|pack| {
            let terms = Terms::of_pack(pack, game.position(), limit)?;
            game.best(pack, terms)
        })?))
    }

    #[inline(never)]
    fn wdl(&mut self, given: Option<&Position>) -> Result<Reply, Refusal> {
        let position =
            given.or(self.sensors.map(|_| self.game.position())).ok_or(Refusal::NoPosition)?;
        Ok(Reply::Wdl(self.library.ask(|pack| probe::wdl(pack, position))?))
    }

    #[inline(never)]
    fn moves(&mut self, from: Option<Square>) -> Result<Reply, Refusal> {
        self.require_game()?;
        let position = self.game.position();
        let mut results = heapless::Vec::new();
        self.library.ask(|pack| {
            results.clear();
            moves_from(position, from)
                .try_for_each(|mv| result_of(pack, position, mv).map(|wdl| results.extend([wdl])))
        })?;
        Ok(Reply::Moves(from, results))
    }

    #[inline(never)]
    fn judge_last_move(&mut self) -> Option<Verdict> {
        let mv = self.game.last_move()?;
        let before = self.game.previous()?;
        Some(Verdict(
            self.library
                .ask(|pack| Ok([probe::wdl(pack, &before)?, result_of(pack, &before, mv)?])),
        ))
    }

    /// A legal move is made even where no table judges it: a game starts long before they do.
    #[inline(never)]
    fn play(&mut self, mv: Move) -> Result<Reply, Refusal> {
        self.require_game()?;
        if !self.game.play(mv) {
            return Err(Refusal::Illegal(mv));
        }
        self.expect_the_position();
        self.judge_last_move().map(Reply::Played).ok_or(Refusal::NoPosition)
    }

    #[inline(never)]
    fn undo(&mut self) -> Result<Reply, Refusal> {
        let mv = self.sensors.and_then(|_| self.game.undo()).ok_or(Refusal::NothingToUndo)?;
        self.expect_the_position();
        Ok(Reply::Undone(mv))
    }

    #[inline(never)]
    fn event(&mut self, square: Square, is_filled: bool) -> Result<Reply, Refusal> {
        let reading = self.sense(square, is_filled).ok_or(Refusal::NoPosition)?;
        Ok(self.explain(reading))
    }

    #[inline(never)]
    fn race(&mut self, board: &Board) -> Result<Reply, Refusal> {
        self.library.ask(|pack| pack.chances(board)).map(Reply::Bearoff).map_err(Refusal::Bearoff)
    }

    #[inline(never)]
    fn info(&mut self) -> Result<Reply, Refusal> {
        Ok(Reply::Info(self.library.ask(|pack| pack.catalogue())?))
    }

    fn handle(&mut self, request: &Request) -> Result<Reply, Refusal> {
        if let Request::Probe((position, clock)) | Request::Fen(Some((position, clock))) = request {
            self.start(position, *clock);
        }
        match request {
            Request::Probe(_) | Request::Best => self.best(),
            Request::Fen(_) | Request::Quit => self.require_game().map(|_| Reply::Fen),
            Request::Wdl(given) => self.wdl(given.as_ref().map(|start| &start.0)),
            Request::Moves(from) => self.moves(*from),
            Request::Move(mv) => self.play(*mv),
            Request::Undo => self.undo(),
            Request::Legal(from) => Ok(Reply::Legal(*from, self.require_game()?.targets(*from))),
            Request::Lift(square) => self.event(*square, false),
            Request::Place(square) => self.event(*square, true),
            Request::Status => self.status().map(Reply::Status).ok_or(Refusal::NoPosition),
            Request::Clock(limit) => {
                if let Some(plies) = *limit {
                    self.limit = (plies > 0).then_some(plies);
                    self.revision = self.revision.wrapping_add(1);
                }
                Ok(Reply::Clock(self.game().map_or(0, Game::clock), self.limit))
            }
            Request::Watch(is_on) => Ok(Reply::Watching(*is_on)),
            Request::Bearoff(board) => self.race(board),
            Request::Info => self.info(),
            Request::Cost => Ok(Reply::Cost(self.cost, self.meter.stack())),
        }
    }

    /// Handles a request, and notes what that took. Waiting for the port is not counted.
    pub(crate) fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        let before = self.library.reads();
        self.meter.start();
        let reply = self.handle(request);
        if !matches!(request, Request::Cost) {
            let instructions = self.meter.instructions();
            self.cost = Cost { reads: self.library.reads().wrapping_sub(before), instructions };
            log!(debug, "answered after {=u32} reads", self.cost.reads);
        }
        reply
    }
}
