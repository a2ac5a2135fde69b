fn main() {
    let lines = std::io::stdin().lines().map_while(Result::ok);
    let mut numbers = lines.flat_map(|line| {
        line.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<i64>>()
    });
    let (mut largest, mut best) = (-1000000001, 0);
    for position in 1..=numbers.next().unwrap() {
        let number = numbers.next().unwrap();
        if number > largest {
            (largest, best) = (number, position);
        }
    }
    println!("{best}");
}
