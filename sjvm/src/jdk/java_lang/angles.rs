//! Reduces a huge angle to quarter turns, by multiplying with just the bits of 2/π that matter.

/// The bits of 2/π, after one word for those before the point.
const TWO_OVER_PI: [u64; 20] = [
    0x0000000000000000,
    0xA2F9836E4E441529,
    0xFC2757D1F534DDC0,
    0xDB6295993C439041,
    0xFE5163ABDEBBC561,
    0xB7246E3A424DD2E0,
    0x06492EEA09D1921C,
    0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484,
    0xE99C7026B45F7E41,
    0x3991D639835339F4,
    0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F,
    0xEF2F118B5A0A6D1F,
    0x6D367ECF27CB09B7,
    0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B,
    0x3D0739F78A5292EA,
    0x6BFB5FB11F8D5D08,
    0x56033046FC7B6BAB,
];
/// π/2, with one bit before the point.
const HALF_PI: u128 = 0xC90FDAA22168C234C4C6628B80DC1CD1;
const FRACTION_BITS: u64 = 52;

/// The quarter turns, less most of the whole ones, and a remainder in two parts. `x` is finite, and above 2^20.
pub fn reduce_huge(x: f64) -> (i32, f64, f64) {
    let mantissa = u128::from(x.to_bits() & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS);
    // Earlier bits would add only whole turns.
    let first = (x.to_bits() >> FRACTION_BITS) as usize + 64 - 2 - 1075;
    let [high, middle, low] = [0, 1, 2].map(|word| {
        let at = first / 64 + word;
        let pair = u128::from(TWO_OVER_PI[at]) << 64 | u128::from(TWO_OVER_PI[at + 1]);
        mantissa * (pair << (first % 64) >> 64)
    });
    // Two bits of quarter turns, and 190 of their fraction.
    let upper = (high << 64).wrapping_add(middle).wrapping_add(low >> 64);
    let fraction = (upper << 2 | u128::from(low as u64 >> 62)) as i128;
    // The caller takes zero turns for an angle that needed no reduction.
    let turns = 4 + (upper >> 126) as i32 + i32::from(fraction < 0);
    let rest = (upper_half(fraction.unsigned_abs(), HALF_PI) >> 1) as i128;
    let head = rest as f64;
    let unit = (fraction.signum() as f64) / (1_u128 << 126) as f64;
    (turns, head * unit, (rest - head as i128) as f64 * unit)
}

/// Of a product, but for a carry.
fn upper_half(a: u128, b: u128) -> u128 {
    let [(a1, a0), (b1, b0)] = [a, b].map(|it| (it >> 64, u128::from(it as u64)));
    a1 * b1 + ((a1 * b0) >> 64) + ((a0 * b1) >> 64)
}
