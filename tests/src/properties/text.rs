//! Properties of the parsers: an answer or an error, and what is accepted can be written back.

use canju::notation::{parse_game, parse_materials, parse_move, parse_position};
use canju::{Material, Position};
use canju_core::bearoff::{Board, Setup};
use canju_core::xiangqi::index::Layout;

use super::Property;

fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

/// What was read; or `None`, once the error is seen to say something.
fn explained<T>(result: Result<T, impl ToString>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Strict FEN.
pub const FEN: Property = Property {
    name: "fen",
    check: |data| {
        let text = String::from_utf8_lossy(data);
        let Some(position) = explained(text.parse::<Position>()) else { return false };
        assert_eq!(position.to_string().parse(), Ok(position));
        assert_eq!(Position::new(position.pieces(), position.turn()), Ok(position));
        assert_eq!(parse_position(&position.to_string()), Ok(position));
        true
    },
    seeds: || {
        texts(&[
            "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1",
            "3k5/9/5H3/9/2e6/9/9/9/4K4/9 r",
            "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 b",
        ])
    },
};

/// Names of materials, strict and lenient, and patterns.
pub const MATERIAL: Property = Property {
    name: "material",
    check: |data| {
        let text = String::from_utf8_lossy(data);
        let strict = explained(text.parse::<Material>());
        let lenient = explained(parse_materials(&text)).unwrap_or_default();
        for &material in strict.iter().chain(&lenient) {
            assert_eq!(material.to_string().parse(), Ok(material));
            assert_eq!(parse_materials(&material.to_string()), Ok(vec![material]));
            assert_eq!(Material::from_counts(material.counts()), Ok(material));
            assert_eq!(material.canonical(), material.swapped().canonical());
            assert!(material.successors().all(|smaller| smaller.men() + 1 == material.men()));
            assert!(explained(Layout::new(material)).is_none_or(|layout| layout.rows() > 0));
        }
        strict.is_some() || !lenient.is_empty()
    },
    seeds: || texts(&["KRCKR", "knpkaabb", "KAABBRRNNCCPPPPPKHE", "KR*K*", "单马对单象"]),
};

/// Games and moves as people write them. A last line is also read as one move.
pub const NOTATION: Property = Property {
    name: "notation",
    check: |data| {
        let text = String::from_utf8_lossy(data);
        let (record, last) = text.rsplit_once('\n').unwrap_or((&text, ""));
        let Some(game) = explained(parse_game(record)) else { return false };
        assert_eq!(parse_position(record).as_ref(), Ok(game.position()));
        assert_eq!(game.start().to_string().parse().as_ref(), Ok(game.start()));
        let end = game.moves().iter().try_fold(*game.start(), |position, &mv| position.play(mv));
        assert_eq!(end.as_ref(), Some(game.position()));
        let repeats = game.positions().filter(|position| position == game.position()).count() > 1;
        assert_eq!(game.repetition().is_some(), repeats);
        if let Some(mv) = explained(parse_move(game.position(), last)) {
            assert!(game.position().moves().contains(&mv));
        }
        true
    },
    seeds: || {
        texts(&[
            "startpos moves 炮二平五 H8+7 b0c2 i9h9\nR1=2",
            "position fen 3kncC2/5R3/9/9/9/9/9/9/9/5K3 moves f9f10\nd9d8",
            "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w moves i8i9 e9e8 i9i8 e8e9\n车一进一",
            "https://www.chessdb.cn/query/?3k5%2F9%2F5H3%2F9%2F2e6%2F9%2F9%2F9%2F4K4%2F9_r\nNd6",
            "３ｋ５／９／５Ｎ３／９／２ｂ６／９／９／９／４Ｋ４／９　ｗ",
            "3k5/9/2P1P4/2P1P4/2P6/9/9/9/9/4K4[] w - - 0 1\n前七平六",
            "[DhtmlXQ_binit]8979695949392919097717866646260600102030405060708012720323436383\
             [/DhtmlXQ_binit][DhtmlXQ_movelist]77477062[/DhtmlXQ_movelist]",
        ])
    },
};

/// Backgammon positions in every notation.
pub const BEAROFF_POSITION: Property = Property {
    name: "bearoff_position",
    check: |data| {
        let text = String::from_utf8_lossy(data);
        let Some(Setup { board, .. }) = explained(text.parse()) else { return false };
        assert_eq!(Board::from_position_id(&board.to_string()), Ok(board));
        assert_eq!(board.to_string().parse::<Setup>().map(|setup| setup.board), Ok(board));
        assert!(board.roller().chequers() <= 15 && board.opponent().chequers() <= 15);
        true
    },
    seeds: || {
        texts(&[
            "CgAAEAEAAAAAAA",
            "4HPwATDgc/ABMA:cAkAAAAAAAAA",
            "XGID=-b----E-C---eE---c-e----B-:0:0:1:65:0:0:0:0:10",
            "0,1,0,0,1/0,1,1",
            "OGID=lmn:1466:B1N:61:W:R:0:4:5C:41",
        ])
    },
};
