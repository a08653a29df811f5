//! Wildcards in paths, which Windows' shells leave to each program.

use std::ffi::OsString;
use std::path::Path;

use canju_text::notation::parse_materials;
use glob::MatchOptions;

/// The paths that an argument's `*` and `?` match. A pattern of materials is not one of paths, even
/// among files that it fits: PowerShell takes its quotes away.
fn matches(argument: &str) -> Option<Vec<OsString>> {
    let is_pattern = argument.contains(['*', '?'])
        && !argument.starts_with('-')
        && !Path::new(argument).exists()
        && parse_materials(argument).is_err();
    // To Windows a bracket is an ordinary part of a name, and case does not count.
    let pattern = is_pattern.then(|| argument.replace('[', "[[]"))?;
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    // A path that cannot be read is kept, and is reported in its turn.
    let paths = glob::glob_with(&pattern, options)
        .ok()?
        .map(|found| found.unwrap_or_else(|error| error.path().to_owned()))
        // Nor may a file's name turn into an option.
        .map(|path| {
            if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path }
        });
    Some(Vec::from_iter(paths.map(OsString::from))).filter(|paths| !paths.is_empty())
}

/// Puts the paths that it matches in each argument's place. One that matches none stays.
pub fn expand(arguments: Vec<OsString>) -> Vec<OsString> {
    let each = |argument: OsString| argument.to_str().and_then(matches).unwrap_or(vec![argument]);
    arguments.into_iter().flat_map(each).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_expanded_as_windows_would_and_nothing_else_is() {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("残局 [1]");
        std::fs::create_dir(&dir).unwrap();
        for name in ["b.XQF", "a.xqf", "c.pgn"] {
            std::fs::write(dir.join(name), "").unwrap();
        }
        let in_dir = |names: &[&str]| Vec::from_iter(names.iter().map(|it| dir.join(it).into()));
        assert_eq!(
            expand(in_dir(&["*.xqf", "?.pgn", "*.cbl"])),
            in_dir(&["a.xqf", "b.XQF", "c.pgn", "*.cbl"])
        );
        assert_eq!([matches("KR*K*"), matches("--dir=*")], [None, None]);
    }
}
