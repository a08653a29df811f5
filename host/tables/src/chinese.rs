//! The Chinese for the errors that a player can meet. Those of backgammon stay in English.

use canju_text::language::Translate;

use crate::error::qualifier;
use crate::units::BinaryBytes;
use crate::{Error, Metric};

impl Translate for Error {
    fn chinese(&self) -> String {
        match self {
            Self::Io { action, path, source } => {
                let action = match *action {
                    "read" | "open" | "list" => "读取",
                    "write" | "create" => "写入",
                    _ => "使用",
                };
                format!("无法{action} {}：{}", path.display(), source.chinese())
            }
            Self::MissingTable { material, metric, dir, rules, .. } => {
                let kind = qualifier(metric.filter(|&metric| metric == Metric::Dtc), *rules);
                format!("{} 里没有残局库 {material}{kind}", dir.display())
            }
            Self::Damaged { path, reason } => {
                format!("{} 已损坏，无法使用（{reason}）", path.display())
            }
            Self::TooLarge { material, needed, scratch, limit, asked } => format!(
                "{material} 至少需要 {} 内存和大约 {} 临时空间，但{} {}",
                BinaryBytes(*needed),
                BinaryBytes(*scratch),
                if *asked { "限额是" } else { "本机只有" },
                BinaryBytes(*limit)
            ),
            Self::NoSpace { material, dir, needed, free } => format!(
                "{material} 在 {} 需要大约 {} 磁盘空间，但只剩 {}",
                dir.display(),
                BinaryBytes(*needed),
                BinaryBytes(*free)
            ),
            Self::Cancelled => "已取消".to_owned(),
            Self::NoResources { material, source } => {
                format!("得不到生成 {material} 所需的内存或线程：{}", source.chinese())
            }
            Self::OtherRules { path, held, wanted } => {
                format!("库包 {} 用的棋规是 {held}，不是 {wanted}", path.display())
            }
            _ => self.to_string(),
        }
    }
}
