//! Words for a command that the user is to paste.

use std::path::Path;

/// A path as one word that means the same from any folder.
pub(crate) fn quoted_path(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let text = path.to_string_lossy();
    if cfg!(windows) {
        quoted_for_windows(&text)
    } else {
        // It refuses only a NUL, which no path holds.
        shlex::try_quote(&text).unwrap_or_default().into_owned()
    }
}

/// Double quotes work in both of Windows's shells, but each expands some characters within them.
/// Those can be kept as text only in PowerShell's single quotes.
fn quoted_for_windows(path: &str) -> String {
    if path.chars().all(|letter| letter.is_alphanumeric() || "\\/:._-".contains(letter)) {
        path.to_owned()
    } else if path.contains(['$', '`', '%', '!', '“', '”']) {
        let doubled = |letter| std::iter::repeat_n(letter, 1 + usize::from("'‘’".contains(letter)));
        format!("'{}'", path.chars().flat_map(doubled).collect::<String>())
    } else {
        // A last backslash would escape the quote.
        format!("\"{}\"", path.trim_end_matches('\\'))
    }
}

#[cfg(test)]
mod tests {
    use super::quoted_for_windows;

    #[test]
    fn windows_paths_stay_one_word() {
        assert_eq!(quoted_for_windows(r"C:\残局\a.pak"), r"C:\残局\a.pak");
        assert_eq!(quoted_for_windows(r"C:\My tables & more\"), r#""C:\My tables & more""#);
        assert_eq!(quoted_for_windows(r"C:\it's $(x)"), r"'C:\it''s $(x)'");
    }
}
