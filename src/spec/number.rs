//! Exact numbers, so that `x <= 0.3` and `n / 2` mean what they say.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

/// No value has more digits after its point.
pub const MAX_DECIMALS: u32 = 18;
/// Of a result that is too large to be exact.
const ROUNDED_DENOMINATOR: f64 = 1e15;

/// A fraction. It is exact up to 38 digits, and is rounded beyond that.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    numerator: i128,
    /// Above 0.
    denominator: i128,
}

impl Ratio {
    /// `units` of the last of so many decimal places.
    pub fn decimal(units: i64, decimals: u32) -> Self {
        let denominator = if decimals == 0 { 1 } else { 10_i128.pow(decimals) };
        Self { numerator: units.into(), denominator }
    }

    pub fn whole(number: i128) -> Self {
        Self { numerator: number, denominator: 1 }
    }

    fn rounded(number: f64) -> Self {
        let denominator =
            if number.abs() < ROUNDED_DENOMINATOR { ROUNDED_DENOMINATOR } else { 1.0 };
        let numerator = ((number * denominator) as i128).max(-i128::MAX);
        Self { numerator, denominator: denominator as i128 }
    }

    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    pub fn sign(self) -> i128 {
        self.numerator.signum()
    }

    pub fn abs(self) -> Self {
        if self.numerator < 0 { -self } else { self }
    }

    pub fn floor(self) -> i128 {
        if self.denominator == 1 {
            self.numerator
        } else {
            self.numerator.div_euclid(self.denominator)
        }
    }

    pub fn ceiling(self) -> i128 {
        (-self).floor().saturating_neg()
    }

    pub fn to_whole(self) -> Option<i128> {
        (self.floor() == self.ceiling()).then(|| self.floor())
    }

    pub fn divided_by(self, other: Self) -> Option<Self> {
        if other.numerator == 0 {
            return None;
        }
        let numerator = other.denominator * other.sign();
        Some(self * Self { numerator, denominator: other.abs().numerator })
    }

    /// Never negative, so that `a % 2 == 1` holds for every odd number.
    pub fn modulo(self, other: Self) -> Option<Self> {
        let times = self.divided_by(other.abs())?.floor();
        Some(self - Self::whole(times) * other.abs())
    }

    pub fn power(self, exponent: Self) -> Option<Self> {
        let exponent = exponent.to_whole()?;
        let mut result = Self::whole(1);
        // Past this, any base that matters has overflowed.
        for _ in 0..exponent.unsigned_abs().min(128) {
            result = result * self;
        }
        if exponent < 0 { Self::whole(1).divided_by(result) } else { Some(result) }
    }

    /// Both numerators over one denominator, which comes last.
    fn aligned(self, other: Self) -> Option<[i128; 3]> {
        if self.denominator == other.denominator {
            return Some([self.numerator, other.numerator, self.denominator]);
        }
        let (mut divisor, mut rest) = (self.denominator, other.denominator);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let (ours, theirs) = (other.denominator / divisor, self.denominator / divisor);
        Some([
            self.numerator.checked_mul(ours)?,
            other.numerator.checked_mul(theirs)?,
            self.denominator.checked_mul(ours)?,
        ])
    }
}

impl Add for Ratio {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if let Some([ours, theirs, denominator]) = self.aligned(other)
            && let Some(numerator) = ours.checked_add(theirs)
        {
            return Self { numerator, denominator };
        }
        Self::rounded(self.to_f64() + other.to_f64())
    }
}

impl Mul for Ratio {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let numerator = self.numerator.checked_mul(other.numerator);
        match numerator.zip(self.denominator.checked_mul(other.denominator)) {
            Some((numerator, denominator)) => Self { numerator, denominator },
            None => Self::rounded(self.to_f64() * other.to_f64()),
        }
    }
}

impl Neg for Ratio {
    type Output = Self;

    fn neg(self) -> Self {
        Self { numerator: self.numerator.saturating_neg(), ..self }
    }
}

impl Sub for Ratio {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Ord for Ratio {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        let ours = self.numerator.checked_mul(other.denominator);
        match ours.zip(other.numerator.checked_mul(self.denominator)) {
            Some((ours, theirs)) => ours.cmp(&theirs),
            None => self.to_f64().total_cmp(&other.to_f64()),
        }
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ratio {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ratio {}

impl fmt::Display for Ratio {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_whole() {
            Some(whole) => whole.fmt(out),
            None => self.to_f64().fmt(out),
        }
    }
}

/// A number as an input writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    /// Of its last place.
    pub units: i64,
    pub decimals: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotDecimal {
    NoNumber,
    TooManyDigits,
}

impl Decimal {
    #[inline]
    pub fn parse(token: &[u8]) -> Result<Self, NotDecimal> {
        let (sign, digits) = match token {
            [b'-', digits @ ..] => (-1, digits),
            [b'+', digits @ ..] | digits => (1, digits),
        };
        let mut units: i64 = 0;
        let mut point = None;
        let mut has_overflowed = false;
        for (place, byte) in digits.iter().enumerate() {
            if byte.is_ascii_digit() {
                let next =
                    units.checked_mul(10).and_then(|tens| tens.checked_add((byte - b'0').into()));
                has_overflowed |= next.is_none();
                units = next.unwrap_or(0);
            } else if *byte == b'.' && point.is_none() {
                point = Some(place);
            } else {
                return Err(NotDecimal::NoNumber);
            }
        }

        let decimals = point.map_or(0, |point| digits.len() - point - 1);
        if digits.is_empty() || (point.is_some() && decimals == 0) {
            Err(NotDecimal::NoNumber)
        } else if has_overflowed || decimals > MAX_DECIMALS as usize {
            Err(NotDecimal::TooManyDigits)
        } else {
            Ok(Self { units: sign * units, decimals: decimals as u32 })
        }
    }

    pub fn ratio(&self) -> Ratio {
        Ratio::decimal(self.units, self.decimals)
    }

    /// In units of another place, which is no coarser than its own.
    pub fn units_at(self, decimals: u32) -> Option<i64> {
        self.units.checked_mul(10_i64.pow(decimals.checked_sub(self.decimals)?))
    }

    /// Without the zeros at its end, as long as `least` decimals stay.
    pub fn trimmed(mut self, least: u32) -> Self {
        while self.decimals > least && self.units % 10 == 0 {
            self = Self { units: self.units / 10, decimals: self.decimals - 1 };
        }
        self
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decimals == 0 {
            return self.units.fmt(out);
        }
        let sign = if self.units < 0 { "-" } else { "" };
        let (units, one) = (self.units.unsigned_abs(), 10_u64.pow(self.decimals));
        write!(out, "{sign}{}.{:02$}", units / one, units % one, self.decimals as usize)
    }
}
