//! The Chinese for pieces and materials, and for what can be wrong with a position.

use canju_core::xiangqi::{
    Color, FenError, Kind, Material, MaterialError, MoveError, Piece, PositionError,
};

use super::{Translate, Words};

fn glyph(piece: Piece) -> char {
    let [red, black] = match piece.kind {
        Kind::King => ['帅', '将'],
        Kind::Advisor => ['仕', '士'],
        Kind::Elephant => ['相', '象'],
        Kind::Rook => ['车'; 2],
        Kind::Horse => ['马'; 2],
        Kind::Cannon => ['炮'; 2],
        Kind::Pawn => ['兵', '卒'],
    };
    if piece.color == Color::Red { red } else { black }
}

/// One side's pieces as the manuals name them, such as 车炮 or 马单缺象.
fn army(material: Material, color: Color) -> String {
    let count = |kind| material.pieces().filter(|&it| it == Piece::new(color, kind)).count();
    let name = |kind| glyph(Piece::new(color, kind));
    let counted = |kind| match count(kind) {
        0 => String::new(),
        count => format!("{}{}", ["", "", "双", "三", "四", "五"][count], name(kind)),
    };
    let attackers = [Kind::Rook, Kind::Horse, Kind::Cannon, Kind::Pawn].map(counted).concat();
    let [advisor, elephant] = [Kind::Advisor, Kind::Elephant].map(name);
    let defenders = match [Kind::Advisor, Kind::Elephant].map(count) {
        [2, 2] => format!("{advisor}{elephant}全"),
        [2, 1] => format!("单缺{elephant}"),
        [1, 2] => format!("单缺{advisor}"),
        [0, 0] | [2, 0] | [0, 2] => counted(Kind::Advisor) + &counted(Kind::Elephant),
        _ => format!("单{}{}", counted(Kind::Advisor), counted(Kind::Elephant)),
    };
    match attackers.chars().count() {
        0 if defenders.is_empty() => format!("单{}", name(Kind::King)),
        1 if defenders.is_empty() => format!("单{attackers}"),
        _ => attackers + &defenders,
    }
}

/// A material's letters, or its name among Chinese players: 单马对单象 for KNKB.
pub fn material_name(material: Material) -> Words {
    Words::new(material.to_string(), Color::ALL.map(|color| army(material, color)).join("对"))
}

impl Translate for Color {
    fn chinese(&self) -> String {
        if *self == Self::Red { "红方" } else { "黑方" }.to_owned()
    }
}

impl Translate for Piece {
    fn chinese(&self) -> String {
        format!("{}{}", if self.color == Color::Red { '红' } else { '黑' }, glyph(*self))
    }
}

impl Translate for MaterialError {
    fn chinese(&self) -> String {
        match *self {
            Self::UnknownPiece(letter) => format!("{letter:?} 不是棋子（K A B R N C P）"),
            Self::NoKing(color) => format!("缺少{}", Piece::new(color, Kind::King).chinese()),
            Self::TooMany(piece) => {
                format!("{}太多：最多 {} 个", piece.chinese(), piece.kind.limit())
            }
            _ => self.to_string(),
        }
    }
}

impl Translate for PositionError {
    fn chinese(&self) -> String {
        match *self {
            Self::SharedSquare(square) => format!("{square} 上有两个棋子"),
            Self::Unreachable(piece, square) => format!("{}走不到 {square}", piece.chinese()),
            Self::TooMany(piece, square) => {
                format!("{square} 的{}是多余的：最多 {} 个", piece.chinese(), piece.kind.limit())
            }
            Self::NoKing(color) => MaterialError::NoKing(color).chinese(),
            Self::DoubledPawns(color, a, b) => {
                format!(
                    "{a} 和 {b} 的{}未过河，不可能同在一路",
                    Piece::new(color, Kind::Pawn).chinese()
                )
            }
            Self::FacingKings(red, black) => format!("{red} 的红帅与 {black} 的黑将照面"),
            Self::WaitingSideInCheck(piece, from, king) => format!(
                "{king} 的{}正被 {from} 的{}将军，却轮到{}走",
                Piece::new(!piece.color, Kind::King).chinese(),
                piece.chinese(),
                piece.color.chinese()
            ),
            _ => self.to_string(),
        }
    }
}

impl Translate for FenError {
    fn chinese(&self) -> String {
        match self {
            Self::Empty => "FEN 是空的".to_owned(),
            Self::RankCount(count) => format!("FEN 应有 10 行，以 / 分隔，这里有 {count} 行"),
            Self::RankLength(rank, files) => format!("FEN 的第 {rank} 行有 {files} 路，应为 9 路"),
            Self::UnknownPiece(rank, letter) => {
                format!("FEN 第 {rank} 行的 {letter:?} 不是棋子（K A B R N C P）或数字 1-9")
            }
            Self::UnknownSide => "走子方应为 w（红方）或 b（黑方）".to_owned(),
            Self::Trailing => "走子方之后只能有 - 和两个计数".to_owned(),
            Self::Illegal(error) => format!("局面不合法：{}", error.chinese()),
            _ => self.to_string(),
        }
    }
}

impl Translate for MoveError {
    fn chinese(&self) -> String {
        match self {
            Self::Unreadable => "不是 炮二平五、C2=5 或 h2e2 这样的着法".to_owned(),
            Self::Illegal => "不是合法的着法".to_owned(),
            Self::Ambiguous(a, b) => format!("有歧义：可以是 {a}，也可以是 {b}"),
            _ => self.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::material_name;
    use crate::notation::{parse_material, parse_materials};

    #[test]
    fn chinese_names_are_the_manuals_and_read_back() {
        let name = |letters: &str| format!("{:#}", material_name(letters.parse().unwrap()));
        assert_eq!(name("KNKB"), "单马对单象");
        assert_eq!(name("KRKAABB"), "单车对士象全");
        assert_eq!(name("KABCPPKAABN"), "炮双兵单仕相对马单缺象");
        for pattern in ["KR*KN*", "KCPP*K*", "K*KRRPPP*"] {
            for material in parse_materials(pattern).unwrap() {
                assert_eq!(parse_material(&name(&material.to_string())), Ok(material));
            }
        }
    }
}
