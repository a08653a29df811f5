//! Going through a game, and noting what was decided in which position.

use canju_core::bearoff::game::{Game, GameError};
use canju_core::bearoff::{Reply, Roll, Setup, Side};

use super::transcript::{Action, Event, Fault, Transcript};

/// What a player chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// To play a roll so that its chequers stand thus.
    Play(Roll, Side),
    /// To double, or not to.
    Double(bool),
    /// To answer a double.
    Reply(Reply),
}

/// One choice of one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The number of its row, as a `.mat` file has them.
    pub row: usize,
    /// Who made it.
    pub player: usize,
    /// The game before the roll. In a reply, the roller is the other player.
    pub setup: Setup,
    /// What was chosen.
    pub choice: Choice,
}

/// A game that has been gone through.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Every decision, with contact or without, in order.
    pub decisions: Vec<Decision>,
    /// The plays that are not legal. They stand, and are no decisions.
    pub oddities: Vec<Fault>,
}

struct Replayer {
    game: Game,
    replay: Replay,
    /// Who has just doubled, and so has made this turn's decision on the cube.
    has_doubled: Option<usize>,
    /// Whether a beaver has been the last thing, so that a take or a double answers that.
    is_beavered: bool,
    is_over: bool,
}

impl Replayer {
    fn note(&mut self, event: &Event, setup: Setup, choice: Choice) {
        self.replay.decisions.push(Decision {
            row: event.row,
            player: event.player,
            setup,
            choice,
        });
    }

    fn play(
        &mut self,
        event: &Event,
        roll: Roll,
        steps: &[(u8, u8)],
        is_last: bool,
    ) -> Result<(), GameError> {
        let setup = self.game.setup(event.player)?;
        // Nobody may double before the opening roll.
        let is_opening = self.replay.decisions.is_empty() && setup.board.has_contact();
        let may_double =
            self.has_doubled.take() != Some(event.player) && setup.ban().is_none() && !is_opening;
        let is_legal = self.game.play(event.player, roll, steps)?;
        if may_double {
            self.note(event, setup, Choice::Double(false));
        }
        if is_legal {
            self.note(event, setup, Choice::Play(roll, self.game.sides[event.player]));
        } else if !(is_last && steps.is_empty()) {
            // A last roll that is not played is where a player resigned.
            let reason = format!(
                "the play of {roll} in row {} is not legal: it stands, and is not graded",
                event.row
            );
            self.replay.oddities.push(Fault::new(event.line, reason));
        }
        Ok(())
    }

    fn reply(&mut self, event: &Event, reply: Reply) -> Result<(), GameError> {
        self.game.terms.beavers |= reply == Reply::Beaver;
        let setup = self.game.setup(1 - event.player)?;
        self.game.take(event.player, (reply == Reply::Beaver).into())?;
        self.note(event, setup, Choice::Reply(reply));
        (self.is_over, self.is_beavered) = (reply == Reply::Pass, reply == Reply::Beaver);
        Ok(())
    }

    fn follow(&mut self, event: &Event, is_last: bool) -> Result<(), GameError> {
        let player = event.player;
        let is_beavered = std::mem::take(&mut self.is_beavered);
        match &event.action {
            _ if self.is_over => return Err(GameError::Rule("the game has ended with a pass")),
            Action::Play(roll, steps) => self.play(event, *roll, steps, is_last)?,
            Action::Take if is_beavered => {}
            Action::Pass if is_beavered => self.is_over = true,
            // A raccoon turns the cube once more, and leaves it where it is.
            Action::Double | Action::Beaver if is_beavered => {
                self.game.cube =
                    self.game.cube.checked_mul(2).ok_or(GameError::Rule("the cube is too high"))?;
                self.is_beavered = true;
            }
            Action::Double if self.game.doubler == Some(1 - player) => {
                self.reply(event, Reply::Beaver)?
            }
            Action::Double => {
                let setup = self.game.setup(player)?;
                self.game.double(player)?;
                self.has_doubled = Some(player);
                self.note(event, setup, Choice::Double(true));
            }
            Action::Take => self.reply(event, Reply::Take)?,
            Action::Pass => self.reply(event, Reply::Pass)?,
            Action::Beaver => self.reply(event, Reply::Beaver)?,
            Action::Chequers(side) => self.game.sides[player] = *side,
            Action::CubeValue(value) => self.game.cube = *value,
            Action::CubeOwner => self.game.owner = Some(player),
            Action::CubeCentred => self.game.owner = None,
        }
        Ok(())
    }
}

impl Transcript {
    /// Goes through the game. It is an error if something in it cannot happen.
    pub fn replay(&self) -> Result<Replay, Fault> {
        let game = Game::new(self.terms, self.start);
        let mut replayer = Replayer {
            game,
            replay: Replay::default(),
            has_doubled: None,
            is_beavered: false,
            is_over: false,
        };
        for (place, event) in self.events.iter().enumerate() {
            let followed = replayer.follow(event, place + 1 == self.events.len());
            followed.map_err(|error| {
                Fault::new(event.line, format!("in row {}, {error}", event.row))
            })?;
        }
        Ok(replayer.replay)
    }
}
