//! The board as an SVG diagram.

use canju_tables::{Color, Move, Piece, Position, Square};
use canju_text::notation::Notation;

use super::board::distinct_glyph;

const CELL: u32 = 50;
const MARGIN: u32 = 55;
const INK: &str = "#4a3520";

fn point(file: u8, rank: u8) -> (u32, u32) {
    (MARGIN + CELL * u32::from(file), MARGIN + CELL * u32::from(9 - rank))
}

fn centre(square: Square) -> (u32, u32) {
    point(square.file(), square.rank())
}

/// The ranks, the files broken by the river, and the palaces' diagonals, as path data.
fn grid() -> String {
    let ranks = (0..10).map(|rank| [0, rank, 8, rank]);
    let files = (0..9).flat_map(|file| [[file, 0, file, 4], [file, 5, file, 9]]);
    let rest = [[0, 4, 0, 5], [8, 4, 8, 5], [3, 0, 5, 2], [5, 0, 3, 2], [3, 7, 5, 9], [5, 7, 3, 9]];
    let segment = |[a, b, c, d]: [u8; 4]| {
        let ((x1, y1), (x2, y2)) = (point(a, b), point(c, d));
        format!("M{x1} {y1}L{x2} {y2}")
    };
    ranks.chain(files).chain(rest).map(segment).collect()
}

/// Text centred on a point. The baseline is placed by hand, as not every viewer centres it.
fn label((x, y): (u32, u32), size: u32, color: &str, text: impl std::fmt::Display) -> String {
    let y = y + size * 7 / 20;
    format!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{color}">{text}</text>"#)
}

/// What a diagram shows.
pub(super) struct Diagram {
    pub pieces: Vec<(Square, Piece)>,
    pub turn: Color,
    pub fen: String,
    /// The move that gets an arrow.
    pub best: Option<Move>,
    /// Whether the files are numbered for Chinese and WXF moves, and not lettered for ICCS.
    pub notation: Notation,
}

impl Diagram {
    pub fn of(position: &Position, notation: Notation) -> Self {
        let pieces = position.pieces().collect();
        Self { pieces, turn: position.turn(), fen: position.to_string(), best: None, notation }
    }
}

/// A diagram that needs no other file, with an arrow for `best`.
pub fn svg(position: &Position, best: Option<Move>, notation: Notation) -> String {
    draw(&Diagram { best, ..Diagram::of(position, notation) })
}

/// The names of the files and the ranks.
fn coordinates(notation: Notation) -> Vec<String> {
    let along = |names: &str, y: u32| -> Vec<String> {
        (0..)
            .zip(names.chars())
            .map(|(file, name)| label((point(file, 0).0, y), 15, INK, name))
            .collect()
    };
    let [bottom, top] = [point(0, 0).1 + 36, point(0, 9).1 - 36];
    match notation {
        Notation::Chinese => {
            [along("九八七六五四三二一", bottom), along("123456789", top)].concat()
        }
        Notation::Wxf | Notation::Vietnamese => {
            [along("987654321", bottom), along("123456789", top)].concat()
        }
        _ => {
            let ranks = (0..10).map(|rank| label((MARGIN - 38, point(0, rank).1), 15, INK, rank));
            along("abcdefghi", bottom).into_iter().chain(ranks).collect()
        }
    }
}

pub(super) fn draw(diagram: &Diagram) -> String {
    let width = 2 * MARGIN + 8 * CELL;
    let height = 2 * MARGIN + 9 * CELL + 20;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" text-anchor="middle" font-family="KaiTi, STKaiti, 'Noto Serif CJK SC', serif">"#
        ),
        format!("<title>{}</title>", diagram.fen),
        format!(r##"<rect width="{width}" height="{height}" fill="#f3dfb4"/>"##),
        format!(r#"<path d="{}" stroke="{INK}" stroke-linecap="square" fill="none"/>"#, grid()),
    ];
    for (file, name) in [(2, "楚　河"), (6, "汉　界")] {
        parts.push(label((point(file, 0).0, point(0, 5).1 + CELL / 2), 24, INK, name));
    }
    parts.extend(coordinates(diagram.notation));
    let turn = match (diagram.notation, diagram.turn) {
        (Notation::Chinese, Color::Red) => "红先".to_owned(),
        (Notation::Chinese, Color::Black) => "黑先".to_owned(),
        (_, turn) => format!("{turn} to move"),
    };
    parts.push(label((width / 2, height - 16), 15, INK, turn));
    for &(square, piece) in &diagram.pieces {
        let color = if piece.color == Color::Red { "#b71c1c" } else { "#1a1a1a" };
        let (x, y) = centre(square);
        parts.push(format!(
            r##"<g><title>{piece} on {square}</title><circle cx="{x}" cy="{y}" r="22" fill="#fff8e7" stroke="{color}" stroke-width="2"/>{}</g>"##,
            label((x, y), 27, color, distinct_glyph(piece))
        ));
    }
    if let Some(mv) = diagram.best {
        let [(x1, y1), (x2, y2)] = [mv.from, mv.to].map(centre);
        let dx = f64::from(x2) - f64::from(x1);
        let dy = f64::from(y2) - f64::from(y1);
        let tip = dx.hypot(dy);
        let angle = dy.atan2(dx).to_degrees();
        parts.push(format!(
            r##"<path transform="translate({x1} {y1}) rotate({angle:.1})" d="M20 -4H{neck:.0}V-11L{tip:.0} 0L{neck:.0} 11V4H20Z" fill="#1b7f3b" opacity="0.75"><title>{mv}</title></path>"##,
            neck = tip - 18.0
        ));
    }
    parts.join("\n") + "\n</svg>\n"
}
