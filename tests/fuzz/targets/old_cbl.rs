#![no_main]
canju_fuzz::target!(OLD_CBL);
