//! The probe for inside an engine's search.

use canju_core::xiangqi::table::list::PieceList;

use super::Tablebase;
use crate::store::Content;
use crate::{Color, Error, Position, Wdl};

impl Tablebase {
    /// The fastest probe, for inside a search: the result for the side to move, if
    /// [`wdl_and_cache`](Self::wdl_and_cache) has brought that part of the table into memory. It
    /// takes no lock, allocates nothing and never reads a file.
    ///
    /// Each piece is its FEN letter and its square's [index](crate::Square::index), in any order.
    /// The position must be legal, or the result means nothing.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// use canju::{Color, Wdl};
    ///
    /// let pieces = [[b'K', 13], [b'N', 68], [b'k', 84], [b'b', 47]];
    /// assert_eq!(tables.cached_wdl(&pieces, Color::Red), None);
    /// tables.wdl_and_cache(&"3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?)?;
    /// assert_eq!(tables.cached_wdl(&pieces, Color::Red), Some(Wdl::Win));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn cached_wdl(&self, pieces: &[[u8; 2]], turn: Color) -> Option<Wdl> {
        let list = PieceList::new(pieces, turn)?;
        self.open.get(list.material(), Content::Results)?.unpacked_result(&list)
    }

    /// As [`wdl`](Self::wdl), and it unpacks the results around the position's for
    /// [`cached_wdl`](Self::cached_wdl) while the [cache](Self::set_cache_limit) has room.
    ///
    /// A table that is missing is looked for on the disk each time, so a search should ask only
    /// about the [`materials`](Self::materials) that there are.
    pub fn wdl_and_cache(&self, position: &Position) -> Result<Wdl, Error> {
        let listed = position.pieces().map(|(at, piece)| [piece.letter() as u8, at.index() as u8]);
        let pieces: smallvec::SmallVec<[_; 32]> = listed.collect();
        if let Some(list) = PieceList::new(&pieces, position.turn())
            && !list.material().is_dead_draw()
        {
            self.table(list.material(), Content::Results)?.unpack(&list)?;
        }
        self.wdl(position)
    }
}
