// Two threads spend their time in inner, which outer calls.
#[inline(never)]
fn inner(mut x: f64) -> f64 {
    let mut rounds = 15_000_000;
    while rounds > 0 { x = x * 0.999 + 1.0 / x; rounds -= 1; } // HOT
    x
}

#[inline(never)]
fn outer() -> f64 {
    inner(std::env::args().count() as f64) + 1.0
}

fn main() {
    let other = std::thread::spawn(outer);
    assert!(outer() == other.join().unwrap());
}
