//! CBF and DhtmlXQ, which write a square as its file and its rank from the top.

use canju::Square;
use canju::records::Record;

use super::{armies, depth_first};

fn digits(square: Square) -> String {
    format!("{}{}", square.file(), 9 - square.rank())
}

/// CCBridge's XML.
pub fn cbf(record: &Record) -> String {
    let moves = depth_first(record).into_iter().map(|it| {
        let branch = if it.has_alternative { " branch=\"1\"" } else { "" };
        let end = if it.has_next { "" } else { " end=\"1\"" };
        let [from, to] = [it.mv.from, it.mv.to].map(digits);
        format!("<Move value=\"{from}-{to}\"{branch}{end}>{}</Move>\n", it.comment)
    });
    format!(
        "<?xml version=\"1.0\"?>\n<ChineseChessRecord Version=\"1.0\">\n\
         <Head><Name>{}</Name><FEN>{}</FEN></Head>\n\
         <MoveList><Move value=\"00-00\">{}</Move>\n{}</MoveList>\n</ChineseChessRecord>\n",
        record.title().unwrap_or_default(),
        record.start(),
        record.nodes()[0].comments().concat(),
        moves.collect::<String>()
    )
}

/// A forum post.
pub fn dhtmlxq(record: &Record) -> String {
    let field = |name: &str, value: &str| format!("[DhtmlXQ_{name}]{value}[/DhtmlXQ_{name}]\n");
    let nodes = record.nodes();
    let board = armies(record.start(), |square| square.map_or("99".to_owned(), digits));
    let mut text = "[DhtmlXQ]\n".to_owned()
        + &field("title", record.title().unwrap_or_default())
        + &field("binit", &board.concat())
        + &field("comment0", &nodes[0].comments().concat());
    // Each line of play: the number of the one that it leaves, and its first node.
    let mut lines = Vec::from_iter(nodes[0].children().first().map(|&first| (0, first)));
    let mut number = 0;
    while let Some(&(parent, first)) = lines.get(number) {
        let mut moves = String::new();
        for at in std::iter::successors(Some(first), |&at| nodes[at].children().first().copied()) {
            let (before, mv) = nodes[at].arrival().unwrap();
            moves += &(digits(mv.from) + &digits(mv.to));
            if nodes[before].children()[0] == at {
                lines.extend(nodes[before].children()[1..].iter().map(|&other| (number, other)));
            }
            let branch = if number == 0 { String::new() } else { format!("{number}_") };
            for comment in nodes[at].comments() {
                text += &field(&format!("comment{branch}{}", nodes[at].ply()), comment);
            }
        }
        let variation = format!("move_{parent}_{}_{number}", nodes[first].ply());
        text += &field(if number == 0 { "movelist" } else { &variation }, &moves);
        number += 1;
    }
    text + "[/DhtmlXQ]\n"
}
