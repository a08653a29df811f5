//! The probe for inside an engine's search, which `host/capi` is built on.

use canju_core::xiangqi::table::list::PieceList;

use super::Tablebase;
use crate::store::Content;
use crate::{Error, Wdl};

impl Tablebase {
    /// The result for the side to move, if [`unpack`](Self::unpack) has been near this list.
    #[doc(hidden)]
    #[inline(always)]
    pub fn unpacked_result(&self, list: &PieceList<'_>) -> Option<Wdl> {
        self.open.get(list.material(), Content::Results)?.unpacked_result(list)
    }

    /// Unpacks the results around that of a list whose material has a table, if the cache has room.
    #[doc(hidden)]
    pub fn unpack(&self, list: &PieceList<'_>) -> Result<(), Error> {
        self.table(list.material(), Content::Results)?.unpack(list)
    }
}
