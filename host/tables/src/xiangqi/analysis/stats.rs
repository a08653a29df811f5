//! A table's counts, longest wins and fingerprint.

use canju_core::xiangqi::index::{Layout, Orientation};
use canju_core::xiangqi::plain::legal_positions;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::{Color, Counts, Error, Material, Metric, Position, Tablebase};

/// What a table's results add up to. Mirror images are counted apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fingerprint {
    /// The legal positions with Red to move.
    pub red: Counts,
    /// The legal positions with Black to move.
    pub black: Counts,
    /// The SHA-256 of the [plain form](Tablebase::export), in hexadecimal.
    pub sha256: String,
}

/// The distances of one side's wins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wins {
    /// How many positions have each distance. At odd ones the winner is to move, at even ones
    /// the loser.
    pub by_plies: Vec<u64>,
    /// The greatest distance with the winner to move, and a position that has it.
    pub longest: Option<(u32, Position)>,
}

/// What `canju stats` reports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The material, with its colours as asked for.
    pub material: Material,
    /// What the distances count.
    pub metric: Metric,
    /// The counts and the hash.
    pub fingerprint: Fingerprint,
    /// Red's wins, then Black's.
    pub wins: [Wins; 2],
}

impl Wins {
    /// The longer of two sides' longest wins; the first side's if they are equal.
    pub fn longer([first, second]: &[Self; 2]) -> Option<(u32, Position)> {
        second.longest.into_iter().chain(first.longest).max_by_key(|&(plies, _)| plies)
    }
}

impl Stats {
    /// The longest win of either side.
    pub fn longest(&self) -> Option<(u32, Position)> {
        Wins::longer(&self.wins)
    }
}

impl Tablebase {
    /// The counts and the hash of a material, with its colours as given. It reads the whole table.
    pub fn fingerprint(&self, material: Material) -> Result<Fingerprint, Error> {
        let mut hash = Sha256::new();
        let [red, black] = self.export(material, |bytes| {
            hash.update(bytes);
            Ok::<_, Error>(())
        })?;
        Ok(Fingerprint { red, black, sha256: format!("{:x}", hash.finalize()) })
    }

    /// The distances of a side's wins in a material, with its colours as given. They are stored,
    /// so this is quick.
    pub fn wins(&self, material: Material, metric: Metric, winner: Color) -> Result<Wins, Error> {
        let layout = Layout::new(material.canonical())?;
        let orientation = Orientation::of_wins(material, winner);
        let stored_winner = orientation.color(winner);
        let mut summary = self.distances(layout.material(), metric)?.summary(stored_winner)?;
        while summary.by_plies.pop_if(|count| *count == 0).is_some() {}
        let plies = (0..summary.by_plies.len()).rfind(|&n| n % 2 == 1 && summary.by_plies[n] > 0);
        let position = summary.longest.and_then(|slot| layout.position(slot, stored_winner));
        let position = position.map(|position| orientation.position(position));
        Ok(Wins { longest: plies.map(|n| n as u32).zip(position), by_plies: summary.by_plies })
    }

    /// A material's counts with Red and with Black to move, with its colours as given. They are
    /// the [`fingerprint`](Self::fingerprint)'s, but no table is unpacked for them: the wins and
    /// losses are stored with the distances of either metric, and the other positions are draws.
    pub fn counts(&self, material: Material, metric: Metric) -> Result<[Counts; 2], Error> {
        let layout = Layout::new(material.canonical())?;
        // The winner is to move at the odd distances, and the loser at the even ones.
        let decided = |winner: Color, first_distance: usize| -> Result<u64, Error> {
            let by_plies = self.wins(material, metric, winner)?.by_plies;
            Ok(by_plies.into_iter().skip(first_distance).step_by(2).fold(0, u64::saturating_add))
        };
        let mut counts = [Counts::default(); 2];
        for turn in Color::ALL {
            let win = decided(turn, 1)?;
            let loss = decided(!turn, 0)?;
            let stored_turn = if material == layout.material() { turn } else { !turn };
            let rows = (0..layout.rows()).into_par_iter();
            let legal: u64 = rows.map(|row| legal_positions(&layout, row, stored_turn)).sum();
            let Some(draw) = legal.checked_sub(win.saturating_add(loss)) else {
                let path = self.distances(layout.material(), metric)?.path().to_owned();
                let reason = "it counts more positions than there are".to_owned();
                return Err(Error::Damaged { path, reason });
            };
            counts[turn as usize] = Counts { win, draw, loss };
        }
        Ok(counts)
    }

    /// The counts, longest wins and fingerprint of a material, with its colours as given.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let stats = tables.stats("KNK".parse()?, canju::Metric::Dtm)?;
    /// assert_eq!(stats.fingerprint.red.win, 4590);
    /// assert_eq!(stats.longest().map(|(plies, _)| plies), Some(13));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stats(&self, material: Material, metric: Metric) -> Result<Stats, Error> {
        let [red, black] = Color::ALL.map(|winner| self.wins(material, metric, winner));
        let wins = [red?, black?];
        Ok(Stats { material, metric, fingerprint: self.fingerprint(material)?, wins })
    }
}
