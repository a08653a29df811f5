#![no_main]
canju_fuzz::target!(BEAROFF_FILE);
