//! Whole sections of table files, to and from the host's shelves.
#![allow(unused_variables, missing_docs)]

use bytemuck::{Pod, Zeroable};

use super::table::Content;
use super::work::{Blocks, Host, Needs, Shelf, Stop};
use super::{Color, Material, Metric};

#[derive(Clone, Copy, Debug)]
pub struct ResultPlanes {
    pub won: Shelf,
    pub lost: Shelf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Copies {
    Stored,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct GuideRecord {
    pub slot: u64,
    pub squares: [u8; 4],
    pub unused: [u8; 4],
}

pub fn decode_results(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    turn: Color,
    copies: Copies,
    into: ResultPlanes,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn decode_losses(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    loser: Color,
    copies: Copies,
    into: Shelf,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn decode_wins(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    winner: Color,
    copies: Copies,
    into: Shelf,
) -> Result<bool, Stop> {
    Err(Stop::Host)
}
pub fn read_summary(
    host: &mut dyn Host,
    material: Material,
    metric: Metric,
    winner: Color,
    into: Shelf,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn read_guides(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    winner: Color,
    into: Shelf,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn encode_results(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    turn: Color,
    planes: ResultPlanes,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn encode_losses(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    loser: Color,
    grid: Option<Shelf>,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn encode_wins(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    winner: Color,
    grid: Shelf,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn encode_guides(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    winner: Color,
    guides: Shelf,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn encode_summary(host: &mut dyn Host, winner: Color, summary: Shelf) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn write_file(
    host: &mut dyn Host,
    material: Material,
    content: Content,
    sink: &mut dyn FnMut(&[u8]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    Err(Stop::Host)
}
pub fn needs(blocks: Blocks<'_>) -> Needs {
    Needs::default()
}
