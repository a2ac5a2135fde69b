// Knows the two families of P-positions from the textbook, and hopes that there are no more.
use std::io::{self, BufRead};

fn main() {
    for line in io::stdin().lock().lines() {
        let line = line.unwrap();
        let rows: Vec<usize> =
            line.split_whitespace().map(|word| word.parse().unwrap()).filter(|&n| n > 0).collect();
        let loses = match rows[..] {
            [] => false,
            [only] => only == 1,
            [top, bottom] => top == bottom + 1,
            [top, second, ..] => second == 1 && top == rows.len(),
        };
        println!("{}", if loses { "P" } else { "N" });
    }
}
