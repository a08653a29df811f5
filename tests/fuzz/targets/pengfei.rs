#![no_main]
canju_fuzz::target!(PENGFEI);
