//! Positions, numbered as they are met, and the moves between them.

use std::sync::OnceLock;

use canju::{Color, Kind, Move, Piece, Position, Square};
use foldhash::HashMap;

use super::Entered;

/// A position in an eighth of the space: twelve bits for each of up to ten pieces, then the turn.
pub fn pack(position: &Position) -> u128 {
    assert!(position.occupied().len() <= 10);
    let pieces = position.pieces().fold(0, |key, (square, piece)| {
        key << 12
            | (square.index() as u128 + 1) << 4
            | (piece.color as u128) << 3
            | piece.kind as u128
    });
    pieces << 1 | position.turn() as u128
}

fn unpack(key: u128) -> Position {
    let fields = (0..10).map(|i| (key >> (1 + 12 * i)) as usize & 0xfff).take_while(|&f| f != 0);
    let pieces = fields.map(|field| {
        let piece = Piece::new(Color::ALL[field >> 3 & 1], Kind::ALL[field & 7]);
        (Square::from_index((field >> 4) - 1).unwrap(), piece)
    });
    Position::new(pieces, Color::ALL[key as usize & 1]).unwrap()
}

/// A move that takes nothing.
pub struct Edge {
    pub mv: Move,
    to: u32,
    /// Whether it checks or chases anything, once that has been asked.
    pub is_foul: OnceLock<bool>,
}

impl Edge {
    pub fn to(&self) -> usize {
        self.to as usize
    }
}

pub struct Node {
    pub turn: Color,
    pub quiet: Box<[Edge]>,
    pub captures: Box<[Entered]>,
}

pub struct Graph {
    keys: Vec<u128>,
    numbers: HashMap<u128, u32>,
    pub nodes: Vec<Node>,
    /// The longest distance that any capture brings in.
    pub slowest_capture: u32,
}

impl Graph {
    /// The graph of the packed `roots` and all that quiet moves lead to.
    pub fn explore(roots: Vec<u128>, mut capture: impl FnMut(&Position) -> Entered) -> Self {
        let numbers = roots.iter().copied().zip(0..).collect();
        let mut graph = Self { keys: roots, numbers, nodes: Vec::new(), slowest_capture: 0 };
        while graph.nodes.len() < graph.keys.len() {
            let position = graph.position(graph.nodes.len());
            let mut quiet = Vec::new();
            let mut captures = Vec::new();
            for mv in position.moves() {
                let next = position.after(mv);
                if position.is_capture(mv) {
                    captures.push(capture(&next));
                } else {
                    quiet.push(Edge { mv, to: graph.enter(&next), is_foul: OnceLock::new() });
                }
            }
            for capture in &captures {
                if let Entered::Wins(plies) | Entered::Loses(plies) = *capture {
                    graph.slowest_capture = graph.slowest_capture.max(plies);
                }
            }
            let quiet = quiet.into();
            let captures = captures.into();
            graph.nodes.push(Node { turn: position.turn(), quiet, captures });
        }
        graph
    }

    fn enter(&mut self, position: &Position) -> u32 {
        *self.numbers.entry(pack(position)).or_insert_with_key(|&key| {
            self.keys.push(key);
            u32::try_from(self.keys.len() - 1).unwrap()
        })
    }

    pub fn number(&self, position: &Position) -> usize {
        self.numbers[&pack(position)] as usize
    }

    pub fn position(&self, node: usize) -> Position {
        unpack(self.keys[node])
    }
}
