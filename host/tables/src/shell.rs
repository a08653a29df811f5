//! Words for a command that the user is to paste.

use std::path::Path;

use canju_text::language::{Words, words};

/// A path as one word that means the same from any folder, if a shell can be given one.
pub(crate) fn quoted_path(path: &Path) -> Option<String> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let text = path.to_str().filter(|text| !text.contains(char::is_control))?;
    if cfg!(windows) {
        quoted_for_windows(text)
    } else {
        Some(shlex::try_quote(text).ok()?.into_owned())
    }
}

/// What is advised in place of a command, where a path in it cannot be quoted.
pub(crate) fn unquotable(subcommand: &str) -> Words {
    words!(
        "canju's {subcommand} builds it; no command is given, since the path cannot be pasted safely",
        "可用 canju 的 {subcommand} 生成；路径无法安全地粘贴，所以不给出命令"
    )
}

/// One word for both cmd.exe and PowerShell, since it cannot be told which the user has. They share
/// only double quotes, and each expands some characters within those.
fn quoted_for_windows(path: &str) -> Option<String> {
    if path.chars().all(|letter| letter.is_alphanumeric() || "\\/:._-".contains(letter)) {
        return Some(path.to_owned());
    }
    // A last backslash would escape the quote.
    let path = path.trim_end_matches('\\');
    // PowerShell leaves a dollar alone that no name follows, as in the share `c$`.
    let has_variable =
        path.split('$').skip(1).any(|after| !after.is_empty() && !after.starts_with('\\'));
    let expands = has_variable
        || path.contains("$$")
        || path.contains(['`', '“', '”', '„'])
        || path.matches('%').count() > 1;
    (!expands).then(|| format!("\"{path}\""))
}

#[cfg(test)]
mod tests {
    use super::quoted_for_windows;

    #[test]
    fn windows_paths_are_one_word_in_both_shells_or_are_not_given() {
        for (path, word) in [
            (r"C:\残局\a.pak", Some(r"C:\残局\a.pak")),
            (r"C:\My tables & more\", Some(r#""C:\My tables & more""#)),
            (r"C:\it's 100% won!", Some(r#""C:\it's 100% won!""#)),
            (r"\\club\c$\tables", Some(r#""\\club\c$\tables""#)),
            (r"C:\it's $(x)", None),
            (r"C:\%PATH%", None),
            (r"C:\“残局”", None),
        ] {
            assert_eq!(quoted_for_windows(path).as_deref(), word, "{path}");
        }
    }
}
