//! Backgammon.

mod advice;
mod cli;
mod files;
mod positions;
mod solver;
mod values;
