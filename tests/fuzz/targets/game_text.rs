#![no_main]
canju_fuzz::target!(GAME_TEXT);
