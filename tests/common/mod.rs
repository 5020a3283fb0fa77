//! What the test programs share. Each uses a different part of it.
#![allow(dead_code)]

pub mod cli;
