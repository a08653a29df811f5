//! CBL, a library of CCBridge: a header, a catalogue, and CBR games in blocks of 4 KiB.

use canju_text::language::words;
use canju_text::notation::ParseError;

use super::bytes::Bytes;
use super::{cbr, found};
use crate::entry::{Entries, only};

pub const MARK: &[u8] = b"CCBridgeLibrary";

/// The offset of the number of places in the catalogue.
const PLACES: usize = 60;
const CATALOGUE: usize = 66_624;
const PLACE_BYTES: usize = 276;
const BLOCK_BYTES: usize = 4096;

/// A place's flags when it holds a game that has not been deleted.
const HOLDS_GAME: usize = 7;

/// The offsets of the games, in the catalogue's order.
fn catalogue(file: &[u8]) -> Result<Vec<usize>, ParseError> {
    let places = Bytes::new(file, PLACES).number()?;
    let mut bytes = Bytes::new(file, CATALOGUE);
    let catalogue = bytes.take(places.saturating_mul(PLACE_BYTES))?;
    let mut games = Vec::new();
    for place in catalogue.chunks_exact(PLACE_BYTES) {
        let mut fields = Bytes::new(place, 0);
        if fields.number()? == HOLDS_GAME {
            games.push(fields.number()?.saturating_mul(BLOCK_BYTES).saturating_add(bytes.offset()));
        }
    }
    Ok(games)
}

/// The offsets of all that looks like a game, for a library whose catalogue is empty or broken.
fn search(file: &[u8]) -> Vec<usize> {
    (0..file.len()).filter(|&at| file[at..].starts_with(cbr::MARK)).collect()
}

pub fn read(file: Vec<u8>) -> Entries<'static> {
    let games = match catalogue(&file) {
        Ok(games) if !games.is_empty() => games,
        listed => match (search(&file), listed) {
            (found, Err(error)) if found.is_empty() => return only(None, Err(error)),
            (found, _) => found,
        },
    };
    // No game may run into the next, so that a damaged file is not read again and again.
    let mut starts = games.clone();
    starts.sort_unstable();
    Box::new(games.into_iter().map(move |start| {
        let place = starts.partition_point(|&other| other < start);
        let end = starts.get(place + 1).map_or(file.len(), |&next| next.min(file.len()));
        let record = match file.get(start..end).filter(|game| game.starts_with(cbr::MARK)) {
            Some(game) => cbr::read(game),
            None => Err(ParseError::new(words!(
                "the library is cut short or damaged: it has no game of its own at byte {start}",
                "棋库不完整或已损坏：第 {start} 字节处没有棋局"
            ))),
        };
        found::entry(record)
    }))
}
