//! The Chinese for results, distances and marks.
//!
//! Players count 步 by the winner's moves alone, so a ply is a 半回合.

use canju_core::xiangqi::limit::{Reason, Verdict};
use canju_core::xiangqi::study::Mark;
use canju_core::xiangqi::{Value, Wdl};

use super::{Translate, Words, words};

/// A number in characters, as long as that is short.
fn numeral(number: u32) -> String {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    let [tens, ones] = [number / 10 % 10, number % 10].map(|digit| DIGITS[digit as usize]);
    match number {
        2 => "两".to_owned(),
        1..10 => ones.to_owned(),
        10..20 => format!("十{ones}"),
        20..100 => format!("{tens}十{ones}"),
        _ => format!("{number} "),
    }
}

/// A number of plies.
pub fn plies(count: u32) -> Words {
    if count == 1 {
        words!("1 ply", "1 个半回合")
    } else {
        words!("{count} plies", "{count} 个半回合")
    }
}

/// A mate that is so many plies away, in the winner's moves.
pub fn mate_in(plies: u32) -> Words {
    let moves = plies.div_ceil(2);
    Words::new(format!("mate in {moves}"), numeral(moves) + "步杀")
}

impl Translate for Wdl {
    fn chinese(&self) -> String {
        match self {
            Self::Win => "胜",
            Self::Draw => "和",
            Self::Loss => "负",
        }
        .to_owned()
    }
}

impl Translate for Value {
    fn chinese(&self) -> String {
        let result = self.wdl().chinese();
        self.plies().map_or(result.clone(), |plies| format!("{result} {plies}"))
    }
}

impl Translate for Mark {
    fn chinese(&self) -> String {
        match self {
            Self::Blunder => "败着",
            Self::Slow => "缓着",
            Self::Only => "唯一正着",
            Self::Dual => "另有解法",
            _ => return self.to_string(),
        }
        .to_owned()
    }
}

impl Translate for Verdict {
    fn chinese(&self) -> String {
        match self {
            Self::Holds => "成立",
            Self::Drawn => "判和",
            _ => "未定",
        }
        .to_owned()
    }
}

impl Translate for Reason {
    fn chinese(&self) -> String {
        match *self {
            Self::Draw => "无论是否限着都是和棋",
            Self::GameOver => "走子方无棋可走，已经输棋",
            Self::InTime(count) => {
                return format!("{:#}之内必能杀棋或吃子，其后的胜法也来得及", plies(count));
            }
            Self::Reached => "已到自然限着",
            Self::TooFar(count) => {
                return format!("杀棋或吃子至少要 {:#}，剩下的不够", plies(count));
            }
            Self::HoldsOut => "无论怎样进攻，守方都能撑到限着",
            Self::NeedsArbiter => "守方能靠将军或捉子耗尽着数，除非先被判长将、长捉",
            Self::Traps => "距离不计守方将军、捉子所耗的着数，而变化太多，无法算尽",
            Self::NoDtc => "杀棋在限着之外，又没有 DTC 残局库",
            Self::AfterCapture => "吃子之后的胜法可能超出限着",
            Self::OnePly => "取胜正好用完剩下的着数，或者还差一着",
            Self::NoDistances => "此残局库只有胜负和，没有距离",
            Self::Study => "对局由此开始，不计重复时距离在限着之内",
            Self::Repetition => "重复局面的棋规先决出胜负",
            Self::DrawnByRepetition => "取胜之前，同一局面就会第三次出现",
            _ => return self.to_string(),
        }
        .to_owned()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mate_is_counted_in_the_winners_moves() {
        let said =
            [1, 3, 8, 9, 19, 23, 41, 227].map(|plies| format!("{:#}", super::mate_in(plies)));
        let right = [
            "一步杀",
            "两步杀",
            "四步杀",
            "五步杀",
            "十步杀",
            "十二步杀",
            "二十一步杀",
            "114 步杀",
        ];
        assert_eq!(said, right);
    }
}
