//! Asking at once for all that an answer will read.
//!
//! A read of a table on a web server fails if its bytes have not come yet. The page notes each such
//! read, fetches them all together, and asks again. An answer stops at its first failure, so alone it
//! would wait for the server once for each page of each file. These reads go on after a failure, and so
//! the waits are only as many as one look-up has steps.

use canju_core::xiangqi::probe::Tables;
use canju_tables::{Metric, Position, Tablebase, Wdl};

/// Reads a position's result, and its distance if it is lost or may be. Gives the result.
fn touch(tables: &mut impl Tables, position: &Position, metric: Metric) -> Option<Wdl> {
    let material = position.material();
    if material.is_dead_draw() {
        return Some(Wdl::Draw);
    }
    let result = tables.wdl(position).ok();
    if result.is_none_or(|result| result == Wdl::Loss) && material.has_attacker(!position.turn()) {
        _ = tables.loss(position, metric);
    }
    result
}

/// Reads what ranking a position's moves takes.
pub fn look_ahead(tables: &Tablebase, position: &Position, metric: Metric) {
    let tables = &mut tables.tables();
    touch(tables, position, metric);
    for next in position.moves().iter().map(|&mv| position.after(mv)) {
        // The distance of a win comes from those of the losses after it.
        if touch(tables, &next, metric) == Some(Wdl::Win) {
            next.moves().iter().for_each(|&reply| _ = touch(tables, &next.after(reply), metric));
        }
    }
}
