//! The smallest program that draws a baked crowd.

fn main() {}
