#![no_main]
canju_fuzz::target!(MET_FILE);
