//! `canju bearoff probe --hypergammon`.

use std::path::PathBuf;

use canju_core::bearoff::contact::Turn;
use canju_tables::Error;
use canju_tables::bearoff::{
    Chance, Chances, Criterion, CubeOwner, Format, Hypergammon, HypergammonGenerator,
    HypergammonPlay, Roll, Setup,
};
use canju_tables::remedy::hypergammon_table;

use super::decision::{Decision, usual_error};
use super::numbers::{percent, signed};
use super::report::{Order, Question};
use super::{advice_text, text};
use crate::commands::common::{Common, Failure};

/// The most chequers of a table that is built without being asked for. It takes under a second.
const MOST_BUILT: u8 = 2;

/// The table for so many chequers: among the named files, or else in the folder.
pub(super) fn open(
    common: &Common,
    named: &[PathBuf],
    chequers: u8,
) -> Result<Hypergammon, Failure> {
    let files = if named.is_empty() {
        vec![in_folders(&common.dirs()?, chequers)?]
    } else {
        named.to_vec()
    };
    let tables = files.iter().map(Hypergammon::open).collect::<Result<Vec<_>, _>>()?;
    let held = tables[0].chequers();
    let table = tables.into_iter().find(|table| table.chequers() == chequers);
    Ok(table
        .ok_or_else(|| format!("{} is for {held} chequers, not {chequers}", files[0].display()))?)
}

/// The table's file in any of some folders. A small one is built in the first if need be.
fn in_folders(dirs: &[PathBuf], chequers: u8) -> Result<PathBuf, Failure> {
    let generator = HypergammonGenerator::new(chequers)?;
    let names = [generator, generator.format(Format::Gnubg)].map(|it| it.file_name());
    let mut files = names.iter().flat_map(|name| dirs.iter().map(move |dir| dir.join(name)));
    let (dir, ours) = (&dirs[0], dirs[0].join(&names[0]));
    if let Some(found) = files.find(|file| file.exists()) {
        return Ok(found);
    } else if chequers > MOST_BUILT {
        let advice = hypergammon_table(chequers, dir);
        return Err(format!(
            "the table {} is not in {}: {advice}",
            generator.name(),
            dir.display()
        )
        .into());
    }
    generator.write(&ours)?;
    Ok(ours)
}

pub(super) struct HyperPlay {
    pub(super) turn: Turn,
    pub(super) chances: Chances,
    /// Its equity with the cube in play, and what it gives up.
    pub(super) cubeful: Option<(f64, f64)>,
}

/// Everything that is printed for one position.
pub(super) struct HyperReport<'t> {
    pub(super) table: &'t Hypergammon,
    pub(super) chances: Chances,
    pub(super) cube: Decision,
    pub(super) roll: Option<Roll>,
    /// What the plays are ordered by, unless that is their cubeful equity.
    pub(super) criterion: Option<Criterion>,
    pub(super) plays: Vec<HyperPlay>,
}

/// The rule of a game that a table for money does not hold, if it has one.
fn other_rule(setup: &Setup) -> Option<&'static str> {
    // Only under the Jacoby rule does a side that is behind ever double.
    let may_be_beavered = setup.beavers && setup.jacoby && setup.cube == CubeOwner::Centred;
    match (setup.score, setup.cube_limit) {
        (Some(_), _) => Some("a match"),
        (_, Some(_)) => Some("a limit on the cube"),
        _ => may_be_beavered.then_some("beavers under the Jacoby rule"),
    }
}

impl HyperPlay {
    /// More is better.
    fn merit(&self, criterion: Option<Criterion>) -> Option<f64> {
        let avoiding = |loss: Option<Chance>| loss.map(|loss| -loss.to_f64());
        match criterion {
            None => self.cubeful.map(|(equity, _)| equity),
            Some(Criterion::Win) => self.chances.win.map(Chance::to_f64),
            Some(Criterion::SaveGammon) => avoiding(self.chances.lose_gammon),
            Some(Criterion::SaveBackgammon) => avoiding(self.chances.lose_backgammon),
            Some(_) => self.chances.equity(),
        }
    }
}

impl<'t> HyperReport<'t> {
    pub(super) fn new(
        table: &'t Hypergammon,
        setup: Setup,
        question: &Question,
    ) -> Result<Self, Error> {
        let record = table.probe(&setup.board)?;
        let has_cube = other_rule(&setup).is_none() && !setup.board.is_over();
        let criterion = match (question.order, other_rule(&setup)) {
            (Some(Order::Cubeless(criterion)), _) => Some(criterion),
            (Some(Order::Cubeful), Some(rule)) => {
                return Err(Error::NoBearoffTable(format!(
                    "a hypergammon table has no cubeful equities for {rule}"
                )));
            }
            (_, rule) => rule.map(|_| Criterion::Equity),
        };
        let roll = question.roll.or(setup.roll).filter(|_| !setup.board.is_over());
        let found =
            roll.map(|roll| table.plays(&setup.board, roll)).transpose()?.unwrap_or_default();
        let equity = |play: &HypergammonPlay| play.record.worth(&setup).equity;
        let best = found.iter().map(equity).fold(f64::MIN, f64::max);
        let rank = |play: &HypergammonPlay| HyperPlay {
            turn: play.turn,
            chances: play.record.to_chances(),
            cubeful: has_cube.then(|| (equity(play), best - equity(play))),
        };
        let mut plays: Vec<_> = found.iter().map(rank).collect();
        let key = |play: &HyperPlay| (play.merit(criterion), play.chances.equity());
        plays.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
        let cube = Decision::new(
            setup,
            has_cube.then(|| record.advice(&setup)),
            table.accuracy(&setup.board),
            None,
        );
        Ok(Self { table, chances: record.to_chances(), cube, roll, criterion, plays })
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let note = |rule| {
            format!(
                "There is no advice on the cube: the table is for plain money play, not for {rule}."
            )
        };
        let inexact = |error| {
            format!(
                "In gnubg's format the equities with the cube are makehyper's, which are usually within \
                 {error} of the exact ones. A table in canju's format has those."
            )
        };
        Vec::from_iter(
            other_rule(&self.cube.setup).map(note).or(usual_error(self.cube.accuracy).map(inexact)),
        )
    }

    fn criterion_name(&self) -> String {
        self.criterion.map_or("cubeful equity".to_owned(), |criterion| criterion.to_string())
    }

    /// The answer in one line, for a batch.
    pub(super) fn line(&self) -> String {
        let mut parts =
            vec![self.cube.setup.board.to_string(), format!("win {}", percent(self.chances.win))];
        parts.extend(advice_text::verdict(&self.cube));
        let best = self.roll.zip(self.plays.first());
        parts.extend(
            best.map(|(roll, best)| {
                format!("{roll}: {} (by {})", best.turn, self.criterion_name())
            }),
        );
        parts.extend(self.notes());
        parts.join("  ")
    }

    fn play_rows(&self, roll: Roll) -> Vec<String> {
        let row = |place: &str, play: &str, cells: [String; 6]| {
            format!("{place:>3} {play:<30}{}", cells.map(|cell| format!("{cell:>12}")).concat())
        };
        let headings = ["cubeful", "error", "cubeless", "win", "win gammon", "lose gammon"];
        let mut lines = vec![
            format!("Plays of {roll}, best first by {}:", self.criterion_name()),
            row("", "play", headings.map(str::to_owned)),
        ];
        for (place, HyperPlay { turn, chances, cubeful }) in (1..).zip(&self.plays) {
            let cells = [
                signed(cubeful.map(|(equity, _)| equity)),
                cubeful
                    .filter(|it| it.1 > 0.0)
                    .map(|(_, error)| format!("{error:.4}"))
                    .unwrap_or_default(),
                signed(chances.equity()),
                percent(chances.win),
                percent(chances.win_gammon),
                percent(chances.lose_gammon),
            ];
            lines.push(row(&format!("{place}."), &turn.to_string(), cells));
        }
        lines
    }

    /// The whole answer.
    pub(super) fn page(&self) -> String {
        let (setup, table) = (&self.cube.setup, self.table);
        let title = format!("{}  {}/{}", setup.board, setup.board.roller(), setup.board.opponent());
        let paragraphs = [
            [title].into_iter().chain(advice_text::stakes(setup)).collect(),
            text::chance_rows(&self.chances),
            advice_text::cube(&self.cube).unwrap_or_default(),
            self.roll.map(|roll| self.play_rows(roll)).unwrap_or_default(),
            self.notes(),
            vec![format!(
                "Source: hypergammon-{} ({}): {}",
                table.chequers(),
                table.format(),
                table.path().display()
            )],
        ];
        let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty());
        paragraphs.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
    }
}
