#![no_main]
canju_fuzz::target!(MOVE_ROWS);
