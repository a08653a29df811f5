//! The conversation on the serial port.

use core::fmt;

use canju_core::pack::PackError;
use canju_core::xiangqi::probe::{self, Tables};
use canju_core::xiangqi::{Metric, Move, Position, Square, Wdl};
use embedded_io::{Read, Write, WriteFmtError};

use crate::game::Game;
use crate::library::{Library, Memory};
use crate::line::read_line;
use crate::log::log;
use crate::medium::Medium;
use crate::reply::{Cost, Refusal, Reply};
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

struct Session<'a> {
    library: Library<'a>,
    game: Game,
    meter: &'a mut dyn Meter,
    cost: Cost,
}

/// The result for the side that plays a legal move.
fn result_of<T: Tables>(tables: &mut T, position: &Position, mv: Move) -> Result<Wdl, T::Error> {
    probe::wdl(tables, &position.after(mv)).map(Wdl::reversed)
}

// The handlers are kept apart, or the deepest search would carry all their frames.
impl Session<'_> {
    fn position(&self) -> Result<Position, Refusal> {
        self.game.position().ok_or(Refusal::NoPosition)
    }

    #[inline(never)]
    fn best(&mut self) -> Result<Reply, Refusal> {
        let position = self.position()?;
        let (outcome, best) = self.library.ask(|pack| {
            // A game without attackers needs no pack, and has no distances.
            let drawn = position.material().is_dead_draw();
            let metric = if drawn { Metric::default() } else { pack.catalogue()?.metric() };
            probe::best(pack, &position, metric)
        })?;
        Ok(Reply::Answer(outcome, best))
    }

    #[inline(never)]
    fn moves(&mut self, from: Option<Square>) -> Result<Reply, Refusal> {
        let position = self.position()?;
        let mut moves = heapless::Vec::new();
        for &mv in position.moves().iter().filter(|mv| from.is_none_or(|from| from == mv.from)) {
            moves.extend([(mv, self.library.ask(|pack| result_of(pack, &position, mv))?)]);
        }
        Ok(Reply::Moves(moves))
    }

    /// A legal move is made even where no table judges it: a game starts long before they do.
    #[inline(never)]
    fn play(&mut self, mv: Move) -> Result<Reply, Refusal> {
        let before = self.position()?;
        self.game.play(mv).ok_or(Refusal::Illegal(mv))?;
        Ok(Reply::Played(self.library.ask(|pack| {
            Ok::<_, PackError<_>>([probe::wdl(pack, &before)?, result_of(pack, &before, mv)?])
        })))
    }

    fn handle(&mut self, request: &Request) -> Result<Reply, Refusal> {
        if let Request::Probe(position) | Request::Fen(Some(position)) = request {
            self.game.set(*position);
        }
        match request {
            Request::Probe(_) | Request::Best => self.best(),
            Request::Fen(_) | Request::Quit => self.position().map(Reply::Fen),
            Request::Wdl(given) => {
                let position = given.map_or_else(|| self.position(), Ok)?;
                Ok(Reply::Wdl(self.library.ask(|pack| probe::wdl(pack, &position))?))
            }
            Request::Moves(from) => self.moves(*from),
            Request::Move(mv) => self.play(*mv),
            Request::Undo => self.game.undo().map(Reply::Undone).ok_or(Refusal::NothingToUndo),
            Request::Bearoff(board) => {
                let chances = self.library.ask(|pack| pack.chances(board));
                chances.map(Reply::Bearoff).map_err(Refusal::Bearoff)
            }
            Request::Info => Ok(Reply::Info(self.library.ask(|pack| pack.catalogue())?)),
            Request::Cost => Ok(Reply::Cost(self.cost, self.meter.stack())),
        }
    }

    /// Handles a request, and notes what that took. Waiting for the port is not counted.
    fn measure(&mut self, request: &Request) -> Result<Reply, Refusal> {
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

fn say<W: Write>(port: &mut W, line: fmt::Arguments<'_>) -> Result<(), W::Error> {
    match port.write_fmt(format_args!("{line}\n")) {
        Err(WriteFmtError::Other(error)) => Err(error),
        _ => port.flush(),
    }
}

/// Says `ready`, then answers each line until `quit`, the end of input, or a failure to write.
pub fn serve<P: Read + Write>(
    port: &mut P,
    medium: &mut dyn Medium,
    memory: &mut Memory,
    meter: &mut dyn Meter,
) -> Result<(), P::Error> {
    let library = Library::new(medium, memory);
    let mut session = Session { library, game: Game::new(), meter, cost: Cost::default() };
    log!(info, "canju {=str} is ready", env!("CARGO_PKG_VERSION"));
    say(port, format_args!("ready"))?;
    while let Some(line) = read_line(port) {
        let reply = match line.map_err(Refusal::Line).and_then(|line| Request::parse(&line)) {
            Ok(Request::Quit) => break,
            Ok(request) => session.measure(&request),
            Err(refusal) => Err(refusal),
        };
        match &reply {
            Ok(reply) => say(port, format_args!("{reply}"))?,
            Err(refusal) => say(port, format_args!("error {refusal}"))?,
        }
    }
    Ok(())
}
