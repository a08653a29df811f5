//! Probing on a microcontroller.
#![no_std]
