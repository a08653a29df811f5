//! The page's files, built into the program for a server to hand out.

use include_dir::{Dir, include_dir};

static SITE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/site");

/// In a folder of static files, `host/web/build` lists them here. A server has no such list.
const NO_CONTENTS: &[u8] = b"self.SITE = null;\n";

/// The media type and the bytes of the file at a path, such as `/app.js`.
pub fn file(path: &str) -> Option<(String, &'static [u8])> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let bytes = if name == "contents.js" { NO_CONTENTS } else { SITE.get_file(name)?.contents() };
    // All of them are text.
    Some((format!("{}; charset=utf-8", mime_guess::from_path(name).first_raw()?), bytes))
}
