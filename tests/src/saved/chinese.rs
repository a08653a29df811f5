//! Pengfei, DHJHtmlXQ, dpxq's text and diagrams.

use canju::notation::Notation;
use canju::records::{Node, Record};
use canju::{Color, Position, Square};

/// Pengfei's XML. The main line's moves come last among their siblings, so only their marks tell.
pub fn pengfei(record: &Record) -> String {
    fn children(record: &Record, node: &Node) -> String {
        let element = |(place, &child): (usize, &usize)| {
            let child = &record.nodes()[child];
            let mark = if place == 0 { " default=\"true\"" } else { "" };
            let (mv, comment) = (child.arrival().unwrap().1, child.comments().concat());
            format!("<n m=\"{mv}\" c=\"{comment}\"{mark}>{}</n>", children(record, child))
        };
        let mut elements: Vec<_> = node.children().iter().enumerate().map(element).collect();
        elements.rotate_left(node.children().len().min(1));
        elements.concat()
    }
    let root = &record.nodes()[0];
    format!(
        "<?xml version=\"1.0\"?><n version=\"2\" title=\"{}\" m=\"{} - - 0 1\" c=\"{}\">{}</n>",
        record.title().unwrap_or_default(),
        record.start(),
        root.comments().concat(),
        children(record, root)
    )
}

fn squares_from_a9() -> impl Iterator<Item = Square> {
    (0..90).map(|place| Square::new(place % 9, 9 - place / 9).unwrap())
}

/// The main line as DHJHtmlXQ.
pub fn dhjhtmlxq(record: &Record) -> String {
    let field =
        |number: u8, value: &str| format!("[DHJHtmlXQ_{number}]{value}[/DHJHtmlXQ_{number}]\n");
    let start = record.start();
    let board: String =
        squares_from_a9().map(|at| start.piece_at(at).map_or('*', |it| it.letter())).collect();
    let digits = |at: Square| format!("{}{}", at.file(), at.rank());
    let moves: String =
        record.main_line().moves().iter().map(|mv| digits(mv.from) + &digits(mv.to)).collect();
    let comments = record.main_nodes().flat_map(|node| {
        let ply = node.ply();
        node.comments()
            .iter()
            .map(move |text| format!("[game_comment_0_{ply}]{text}[/comment_0_{ply}]\n"))
    });
    "[DHJHtmlXQ]\n".to_owned()
        + &field(10, record.title().unwrap_or_default())
        + &field(31, &board)
        + &field(32, if start.turn() == Color::Black { "1" } else { "0" })
        + &field(34, &moves)
        + &comments.collect::<String>()
        + "[/DHJHtmlXQ]\n"
}

/// A board with no mark of the side to move.
pub fn diagram(position: &Position) -> String {
    let point = |at: Square| match position.piece_at(at) {
        Some(piece) if piece.color == Color::Red => format!("({})", piece.glyph()),
        Some(piece) => format!("[{}]", piece.glyph()),
        None => "┼".to_owned(),
    };
    let points: Vec<_> = squares_from_a9().map(point).collect();
    let rows: Vec<_> = points.chunks(9).map(|row| format!("\u{3000}{}\n", row.join("─"))).collect();
    rows.join("\u{3000}│\u{3000}│＼│／│\u{3000}│\n")
}

/// dpxq's text.
pub fn dpxq(record: &Record) -> String {
    let nodes = record.nodes();
    let round =
        |node: &Node| (node.ply() + u32::from(record.start().turn() == Color::Black)) / 2 + 1;
    let spaced =
        |node: &Node| format!("{{ {}}}\n", node.position().to_string().replace('/', " / "));
    let label = |number: usize| char::from_u32(0x245f + number as u32).filter(|_| number <= 20);
    let name = |number: usize| label(number).map_or(number.to_string(), String::from);
    let mut text =
        format!("标题: {}\n结果: 和棋\n\n【主变: 和棋】\n", record.title().unwrap_or_default());
    text += &(spaced(&nodes[0]) + &nodes[0].comments().concat());
    // Each line of play: the number of the one that it leaves, and its first node.
    let mut lines = Vec::from_iter(nodes[0].children().first().map(|&first| (0, first)));
    let mut number = 0;
    while let Some(&(parent, first)) = lines.get(number) {
        if number > 0 {
            let before = &nodes[nodes[first].arrival().unwrap().0];
            let parent =
                if parent == 0 { "主变".to_owned() } else { format!("变{}", name(parent)) };
            text += &format!(
                "\n\n变{}接{parent}第{}回合\n\n{}",
                name(number),
                round(before),
                spaced(before)
            );
        }
        let mut is_interrupted = true;
        for at in std::iter::successors(Some(first), |&at| nodes[at].children().first().copied()) {
            let (before, mv) = nodes[at].arrival().unwrap();
            let before = &nodes[before];
            match before.position().turn() {
                Color::Red => text += &format!("\n{}.", round(before)),
                Color::Black if is_interrupted => {
                    text += &format!("\n\u{3000}{}. …………", round(before))
                }
                Color::Black => {}
            }
            text += &format!("\u{3000}{}", before.position().write_move(mv, Notation::Chinese));
            for &other in before.children()[1..].iter().filter(|_| before.children()[0] == at) {
                text.extend(label(lines.len()));
                lines.push((number, other));
            }
            is_interrupted = !nodes[at].comments().is_empty();
            nodes[at].comments().iter().for_each(|comment| text += &format!("\n{comment}"));
        }
        number += 1;
    }
    text + "\n\n棋谱由 http://www.dpxq.com/ 生成\n"
}
