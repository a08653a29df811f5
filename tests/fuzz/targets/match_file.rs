#![no_main]
canju_fuzz::target!(MATCH_FILE);
