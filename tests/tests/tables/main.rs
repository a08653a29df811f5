//! Building xiangqi tables, proving them, and their files.

mod arena;
mod best_moves;
mod budget;
mod choice;
mod codec;
mod damage;
mod format;
mod generate;
mod index;
mod interruption;
mod limit;
mod litter;
mod oracle;
mod pack;
mod plain_form;
mod published;
mod reference;
mod rule_sets;
mod rules;
mod solver;
mod verify;
mod verify_limits;
mod verify_oracle;
mod version_1;
mod workshop;
