//! Materials by their names in letters or in Chinese, and patterns of them.

use canju_core::xiangqi::{Kind, Material};

use super::ParseError;
use super::text::{fold, quote};
use crate::language::{Translate, Words, words};

/// One side of a name.
#[derive(Clone, Copy)]
struct Army {
    counts: [u8; 7],
    /// Whether `*` adds any further advisors and elephants.
    any_defenders: bool,
}

impl Army {
    const KING: Self = Self { counts: [1, 0, 0, 0, 0, 0, 0], any_defenders: false };

    fn add(&mut self, kind: Kind, count: u8) {
        self.counts[kind as usize] = self.counts[kind as usize].saturating_add(count);
    }

    fn expand(self) -> Vec<[u8; 7]> {
        let [king, advisors, elephants, rooks, horses, cannons, pawns] = self.counts;
        let range = |least: u8| least..=least.max(if self.any_defenders { 2 } else { 0 });
        let with = |a| range(elephants).map(move |b| [king, a, b, rooks, horses, cannons, pawns]);
        range(advisors).flat_map(with).collect()
    }
}

/// Reads a material, with the colours as written, or a pattern that stands for several: in
/// `KR*K*` each `*` is any advisors and elephants.
///
/// ```
/// let materials = canju::notation::parse_materials("KRK*")?;
/// assert_eq!(materials.len(), 9);
/// assert!(materials.contains(&canju::notation::parse_material("单车对士象全")?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_materials(text: &str) -> Result<Vec<Material>, ParseError> {
    let refuse = |reason: Words| {
        ParseError::new(words!(
            "{} is not a material: {reason}",
            "{} 不是子力组合：{reason:#}",
            quote(text)
        ))
    };
    let name = fold(text).to_ascii_uppercase();
    let name = name.trim();
    let is_chinese = name.chars().any(|glyph| Kind::from_glyph(glyph).is_some());
    let [red, black] = if is_chinese { chinese(name) } else { letters(name) }.map_err(refuse)?;
    let pairs = |red| black.expand().into_iter().map(move |black| [red, black]);
    let materials = red.expand().into_iter().flat_map(pairs).map(Material::from_counts);
    materials.collect::<Result<_, _>>().map_err(|error| refuse(error.words()))
}

/// Reads one material, with the colours as written.
pub fn parse_material(text: &str) -> Result<Material, ParseError> {
    match parse_materials(text)?[..] {
        [material] => Ok(material),
        ref many => Err(ParseError::new(words!(
            "{} stands for {} materials, and only one can be taken here",
            "{} 代表 {} 种子力组合，而这里只能用一种",
            quote(text),
            many.len()
        ))),
    }
}

/// What may stand between the sides, each before any word that it contains.
const VERSUS: [&str; 11] = ["VS.", "VS", "V", "对", "對", "胜", "勝", "和", "_", "-", ":"];

fn split_sides(name: &str) -> Option<(&str, &str)> {
    let (red, black) = VERSUS.iter().find_map(|word| name.split_once(word))?;
    // The verdict of a manual's heading: 例胜, 巧和, 难胜 and so on.
    Some((red.trim_end_matches(['例', '巧', '难', '難', '必', '可', '不', '能']), black))
}

fn letters(name: &str) -> Result<[Army; 2], Words> {
    if name.contains('/') {
        return Err(words!(
            "it looks like a position, which `canju probe` takes",
            "它像是局面，局面请交给 `canju probe`"
        ));
    }
    let second_king = || name.match_indices('K').nth(1).map(|(at, _)| name.split_at(at));
    let (red, black) = split_sides(name).or_else(second_king).unwrap_or((name, ""));
    let army = |side: &str| {
        let mut army = Army { counts: [0; 7], any_defenders: false };
        for letter in side.chars().filter(|letter| !matches!(letter, ' ' | '\t' | '+' | '_' | '-'))
        {
            match Kind::from_letter(letter) {
                Some(kind) => army.add(kind, 1),
                None if letter == '*' => army.any_defenders = true,
                None => {
                    return Err(words!(
                        "{letter:?} is not a piece (K A B R N C P)",
                        "{letter:?} 不是棋子（K A B R N C P）"
                    ));
                }
            }
        }
        Ok(army)
    };
    let armies = [army(red)?, army(black)?];
    let starts_with_king = |side: &str| side.trim_start_matches([' ', '_', '-']).starts_with('K');
    if !name.is_empty() && !name.contains('K') {
        Err(words!(
            "a name without kings is ambiguous, since some authors write c for the rook and g \
             for the cannon; start each side with K, as in KRCKR",
            "没有 K 的名称有歧义，因为有人用 c 表示车、g 表示炮；请让双方都以 K 开头，如 KRCKR"
        ))
    } else if starts_with_king(red) && starts_with_king(black) {
        Ok(armies)
    } else {
        Err(words!(
            "each of the two sides starts with its king, as in KRCKR",
            "双方都要以 K 开头，如 KRCKR"
        ))
    }
}

fn chinese(name: &str) -> Result<[Army; 2], Words> {
    let (red, black) = split_sides(name).ok_or_else(|| {
        words!("put 对 or vs between the sides, as in 车炮对车", "请在双方之间写“对”，如 车炮对车")
    })?;
    Ok([chinese_army(red)?, chinese_army(black)?])
}

fn count_word(glyph: char) -> Option<u8> {
    Some(match glyph {
        '单' | '單' | '一' | '孤' | '光' | '独' | '獨' => 1,
        '双' | '雙' | '二' | '两' | '兩' => 2,
        '三' => 3,
        '四' => 4,
        '五' => 5,
        _ => glyph.to_digit(10).filter(|&digit| digit > 0)? as u8,
    })
}

/// The defenders that a set phrase at the start of the text stands for, and its length.
fn defenders_phrase(text: &[char]) -> Option<([u8; 2], usize)> {
    match text {
        ['士' | '仕', '象' | '相', '全', ..] | ['全', '士' | '仕', '象' | '相', ..] => {
            Some(([2, 2], 3))
        }
        ['单' | '單', '缺', '象' | '相', ..] => Some(([2, 1], 3)),
        ['单' | '單', '缺', '士' | '仕', ..] => Some(([1, 2], 3)),
        _ => None,
    }
}

fn chinese_army(side: &str) -> Result<Army, Words> {
    let side = side.replace("过河", "").replace("過河", "");
    let glyphs: Vec<char> = side.chars().filter(|glyph| !" \t+,老".contains(*glyph)).collect();
    let mut army = Army::KING;
    let mut rest = &glyphs[..];
    // A count waits for its piece. So do 高, 低 and 底, each a pawn: 高低兵 is two.
    let mut count = None;
    let mut described = 0_u8;
    while let [glyph, ref after @ ..] = *rest {
        if let (Some(([advisors, elephants], length)), None) = (defenders_phrase(rest), count) {
            army.add(Kind::Advisor, advisors);
            army.add(Kind::Elephant, elephants);
            rest = &rest[length..];
            continue;
        }
        let kind = if glyph == '王' { Some(Kind::King) } else { Kind::from_glyph(glyph) };
        match (kind, count_word(glyph)) {
            (Some(Kind::Advisor), _)
                if count == Some(2) && matches!(after.first(), Some('象' | '相')) =>
            {
                return Err(words!(
                    "双士象 is ambiguous: write 士象全 or 单缺象",
                    "“双士象”有歧义：请写“士象全”或“单缺象”"
                ));
            }
            (Some(Kind::King), _) if count.is_none_or(|count| count == 1) => count = None,
            (Some(kind), _) if described == 0 || kind == Kind::Pawn => {
                army.add(kind, count.take().unwrap_or(described.max(1)));
                described = 0;
            }
            (_, Some(number)) if count.is_none() => count = Some(number),
            _ if matches!(glyph, '高' | '低' | '底') => {
                described = described.saturating_add(count.take().unwrap_or(1));
            }
            _ if glyph == '*' => army.any_defenders = true,
            _ => {
                return Err(words!(
                    "{glyph:?} is not a piece or a count that fits there",
                    "{glyph:?} 不是此处可用的棋子或数目"
                ));
            }
        }
        rest = after;
    }
    if count.is_some() || described > 0 {
        return Err(words!(
            "a side ends without naming the piece that it counts",
            "有一方写了数目，却没有写棋子"
        ));
    }
    Ok(army)
}
