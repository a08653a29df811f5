//! Xiangqi questions, as the command, the engine and the server read and answer them.

mod advice;
mod annotate;
mod batch;
mod chessdb;
mod chinese;
mod difficulty;
mod engine;
mod exercises;
mod find;
mod formats;
mod games;
mod judge;
mod large_inputs;
mod notation;
mod opponent;
mod outputs;
mod page;
mod probe_command;
mod properties;
mod records;
mod release_api;
mod release_replay;
mod results_alone;
mod serve;
mod serve_load;
mod stats;
mod systems;
#[cfg(windows)]
mod windows;
