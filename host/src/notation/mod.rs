//! Positions, materials and moves as people and other programs write them.

use crate::{Material, Position};

/// Why a text could not be read. It prints as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

/// Reads a position.
pub fn parse_position(text: &str) -> Result<Position, ParseError> {
    text.parse().map_err(|error| ParseError(format!("{error}")))
}

/// Reads a material, with the colours as written, or a pattern that stands for several.
pub fn parse_materials(text: &str) -> Result<Vec<Material>, ParseError> {
    let material = text.parse().map_err(|error| ParseError(format!("{text:?}: {error}")))?;
    Ok(vec![material])
}
