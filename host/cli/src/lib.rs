//! The `canju` command. It is a library so that the Python package can run it too.

mod commands;
mod engine;
#[cfg(feature = "serve")]
mod serve;

pub use commands::{
    BearoffQuestion, Solving, bearoff_json, bearoff_setup, main, main_with, usual_dirs,
};
