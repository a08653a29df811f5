//! What a game is judged by when its tables are a pack's.

use super::{Pack, PackError};
use crate::file::Storage;
use crate::xiangqi::follow::Terms;
use crate::xiangqi::{Position, Rules};

impl Terms {
    /// Those of a pack's tables, for a position.
    #[inline(never)]
    pub fn of_pack<S: Storage>(
        pack: &mut Pack<'_, S>,
        position: &Position,
        limit: Option<u32>,
    ) -> Result<Self, PackError<S::Error>> {
        // A game without attackers needs no pack, and has no distances.
        if position.material().is_dead_draw() {
            return Ok(Self { metric: None, rules: Rules::Axf1, limit });
        }
        let catalogue = pack.catalogue()?;
        Ok(Self { metric: catalogue.distances(), rules: catalogue.rules(), limit })
    }
}
