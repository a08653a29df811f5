//! Backgammon.

mod advice;
mod cli;
mod files;
mod hypergammon;
mod positions;
mod races;
mod review;
mod solver;
mod values;
