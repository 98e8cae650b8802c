//! Putting the events of a log in order, by numbers or by timestamps.

use super::cell::quoted;
use crate::{Error, Result};

/// Keys count in these parts of a unit, which keeps both 64-bit integers and fractions exact.
const DECIMALS: u32 = 18;
const UNIT: i128 = 10_i128.pow(DECIMALS);

/// Values of different kinds cannot be compared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Number,
    TimeOfDay,
    LocalTime,
    ZonedTime,
}

/// Turns the cells of a column into keys that sort as their values do.
#[derive(Default)]
pub(super) struct Keys {
    first: Option<(Kind, String)>,
}

impl Keys {
    pub fn key(&mut self, cell: &str) -> Result<i128> {
        let parsed = number(cell).map(|key| (Kind::Number, key)).or_else(|| timestamp(cell));
        let (kind, key) = parsed.ok_or_else(|| {
            Error::data(message!(
                (quoted(cell)) " cannot be put in order; " [order_column] " takes numbers, or "
                "timestamps that start with the year, such as 2024-01-31 17:05:09.250+01:00"
            ))
        })?;
        let (first_kind, first) = self.first.get_or_insert_with(|| (kind, quoted(cell)));
        if kind != *first_kind {
            let advice = "write the whole column in one way";
            return Err(Error::data(format!(
                "{} cannot be compared with {first}; {advice}",
                quoted(cell)
            )));
        }
        Ok(key)
    }
}

fn number(cell: &str) -> Option<i128> {
    if cell.contains(['e', 'E']) {
        return number(&cell.parse::<f64>().ok().filter(|number| number.is_finite())?.to_string());
    }
    let mut text = Text(cell);
    let sign = text.sign().unwrap_or(1);
    let whole = text.digits(1..=20)?;
    let fraction = if text.skip(".") { text.fraction() } else { 0 };
    text.0.is_empty().then_some(sign * (whole * UNIT + fraction))
}

fn timestamp(cell: &str) -> Option<(Kind, i128)> {
    let mut text = Text(cell);
    let Some(days) = text.date() else {
        let mut text = Text(cell);
        return text.time().filter(|_| text.0.is_empty()).map(|time| (Kind::TimeOfDay, time));
    };
    let time = if text.skip("T") || text.skip(" ") { text.time()? } else { 0 };
    let local = days * 24 * 3600 * UNIT + time;
    if text.0.is_empty() {
        return Some((Kind::LocalTime, local));
    }
    let offset = text.offset_minutes().filter(|_| text.0.is_empty())?;
    Some((Kind::ZonedTime, local - offset * 60 * UNIT))
}

/// What is left of a cell.
struct Text<'a>(&'a str);

impl Text<'_> {
    fn skip(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).inspect(|rest| self.0 = rest).is_some()
    }

    fn sign(&mut self) -> Option<i128> {
        [("+", 1), ("-", -1)].into_iter().find(|(mark, _)| self.skip(mark)).map(|(_, sign)| sign)
    }

    /// Takes as many digits as `count` allows.
    fn digits(&mut self, count: std::ops::RangeInclusive<usize>) -> Option<i128> {
        let found = self.0.bytes().take(*count.end()).take_while(u8::is_ascii_digit).count();
        let digits;
        (digits, self.0) = self.0.split_at(found);
        digits.parse().ok().filter(|_| count.contains(&found))
    }

    fn fraction(&mut self) -> i128 {
        let before = self.0.len();
        let digits = self.digits(1..=DECIMALS as usize).unwrap_or(0);
        let fraction = digits * 10_i128.pow(DECIMALS - (before - self.0.len()) as u32);
        self.0 = self.0.trim_start_matches(|c: char| c.is_ascii_digit());
        fraction
    }

    /// A date that starts with the year, in days.
    fn date(&mut self) -> Option<i128> {
        let year = self.digits(4..=4)?;
        let mark = ["-", "/", "."].into_iter().find(|mark| self.skip(mark))?;
        let month = self.digits(1..=2).filter(|month| (1..=12).contains(month))?;
        let day =
            self.skip(mark).then(|| self.digits(1..=2))?.filter(|day| (1..=31).contains(day))?;
        // Counting from March puts the leap day at the end of the year.
        let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
        Some(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day)
    }

    fn time(&mut self) -> Option<i128> {
        let hour = self.digits(1..=2)?;
        let minute = self.skip(":").then(|| self.digits(2..=2))?.filter(|&minute| minute < 60)?;
        let second =
            if self.skip(":") { self.digits(2..=2).filter(|&second| second <= 60)? } else { 0 };
        let fraction = if self.skip(".") || self.skip(",") { self.fraction() } else { 0 };
        let hour = match [" AM", " am", " PM", " pm"].iter().position(|half| self.skip(half)) {
            Some(half) => hour % 12 + if half < 2 { 0 } else { 12 },
            None => hour,
        };
        Some(((hour * 60 + minute) * 60 + second) * UNIT + fraction)
    }

    fn offset_minutes(&mut self) -> Option<i128> {
        self.skip(" ");
        if self.skip("Z") || self.skip("UTC") || self.skip("GMT") {
            return Some(0);
        }
        let (sign, hours) = (self.sign()?, self.digits(2..=2)?);
        self.skip(":");
        let minutes = if self.0.is_empty() { 0 } else { self.digits(2..=2)? };
        Some(sign * (hours * 60 + minutes))
    }
}
