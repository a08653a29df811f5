//! The board page's files, which are built into the program.

macro_rules! files {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../page/site/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &files!(
    "index.html" "icon.svg" "board.css" "layout.css" "panels.css"
    "address.js" "app.js" "backend.js" "board.js" "dom.js" "download.js" "editor.js" "fen.js"
    "files.js" "game.js" "learn.js" "notes.js" "panel.js" "render.js" "solving.js" "squares.js"
    "state.js" "tables.js" "text-en.js" "text-zh.js" "tree.js"
);

/// The type and the text of the file at a path.
pub(super) fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = FILES.iter().find(|&&(name, _)| name == wanted)?;
    let content_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    Some((content_type, text))
}
