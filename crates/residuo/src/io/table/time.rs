//! Numbers and timestamps, as keys that sort as they do.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;

/// Keys count in these parts of a unit, which keeps both 64-bit integers and fractions exact.
const DECIMALS: usize = 18;
const UNIT: i128 = 10_i128.pow(DECIMALS as u32);
const NANOSECOND: i128 = UNIT / 1_000_000_000;

const YEAR_FIRST: [&str; 4] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d"];
const NAMED_MONTH: [&str; 6] =
    ["%d/%b/%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y"];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%H.%M.%S%.f", "%H%M%S%.f"];
const HALF_DAY_TIMES: [&str; 2] = ["%I:%M:%S%.f %p", "%I:%M %p"];

/// Keys of different kinds cannot be compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    TimeOfDay,
    LocalTime,
    ZonedTime,
}

/// One way of reading a column of times.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Convention<'a> {
    /// The user's own format.
    Given(&'a str),
    /// The usual formats, with these for a date that does not start with a whole year.
    Dates(&'static [&'static str]),
}

impl Convention<'_> {
    /// The ways in which a date such as `01/02/03` can be meant.
    pub const ALL: [Self; 3] = [
        Self::Dates(&["%d.%m.%Y", "%d/%m/%Y", "%d-%m-%Y"]),
        Self::Dates(&["%m/%d/%Y", "%m-%d-%Y"]),
        Self::Dates(&["%y/%m/%d", "%y-%m-%d"]),
    ];

    pub fn key(self, cell: &str) -> Option<(Kind, i128)> {
        match self {
            Self::Given(format) => given(format, cell),
            Self::Dates(dates) => {
                number(cell).map(|key| (Kind::Number, key)).or_else(|| timestamp(cell, dates))
            }
        }
    }
}

/// Whether all conventions read this cell alike.
pub(super) fn is_unambiguous(cell: &str) -> bool {
    Convention::Dates(&[]).key(cell).is_some()
}

pub(super) fn is_time_of_day(cell: &str) -> bool {
    matches!(timestamp(cell, &[]), Some((Kind::TimeOfDay, _))) && cell.contains(':')
}

/// Whether this is a date or a time, in any of the usual formats.
pub(super) fn is_timestamp(cell: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    // Seconds or finer parts of them since 1970, for a date in this century.
    if cell.starts_with('1') && [10, 13, 16, 19].contains(&digits(cell)) {
        return number(cell).is_some();
    }
    let has_year = cell.split('.').any(|part| digits(part) == 4);
    let has_marks = cell.contains([':', '/', '-', 'T']) || has_year;
    has_marks
        && cell.len() >= "00:00:00".len()
        && Convention::ALL
            .iter()
            .any(|way| way.key(cell).is_some_and(|(kind, _)| kind != Kind::Number))
}

fn number(cell: &str) -> Option<i128> {
    let (sign, digits) = cell.strip_prefix('-').map_or((1, cell), |digits| (-1, digits));
    if digits.contains(['e', 'E']) {
        return number(&cell.parse::<f64>().ok().filter(|number| number.is_finite())?.to_string());
    }
    let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
    let whole = i128::from(whole.parse::<u64>().ok()?);
    let fraction = match fraction {
        "" => 0,
        _ if fraction.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{fraction:0<DECIMALS$.DECIMALS$}").parse().ok()?
        }
        _ => return None,
    };
    Some(sign * (whole * UNIT + fraction))
}

fn given(format: &str, cell: &str) -> Option<(Kind, i128)> {
    let mut parts = BrokenDownTime::parse(format, cell).ok()?;
    if let Ok(instant) = parts.to_timestamp() {
        return Some((Kind::ZonedTime, instant.as_nanosecond() * NANOSECOND));
    }
    if parts.day().is_some() && parts.year().is_none() {
        // A leap year has every day that a log without years can name.
        parts.set_year(Some(2000)).ok()?;
    }
    let date = parts.to_date().ok();
    let kind =
        if date.is_some() { Kind::LocalTime } else { parts.hour().and(Some(Kind::TimeOfDay))? };
    Some((kind, local_key(date, parts.to_time().ok()?)))
}

fn timestamp(cell: &str, dates: &[&str]) -> Option<(Kind, i128)> {
    let has_year = cell.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let formats: [&[&str]; 2] = if has_year { [&YEAR_FIRST, &[]] } else { [dates, &NAMED_MONTH] };
    let whole_date = |format: &&str| {
        let (parts, rest) = start(&[format], cell)?;
        Some((parts.to_date().ok()?, rest)).filter(|_| !rest.starts_with(char::is_numeric))
    };
    let (date, rest) = match formats.into_iter().flatten().find_map(whole_date) {
        Some((date, "")) => return Some((Kind::LocalTime, local_key(Some(date), Time::MIN))),
        Some((date, rest)) => {
            (Some(date), rest.trim_start_matches(['T', 't', ' ', '-', ':', '_', ',']))
        }
        None => (None, cell),
    };
    let text = if rest.contains(',') { &rest.replacen(',', ".", 1) } else { rest };
    let has_half_day = text.contains(['M', 'm']);
    let half_day = if has_half_day { start(&HALF_DAY_TIMES, text) } else { None };
    let (parts, zone) = half_day.or_else(|| start(&TIMES, text))?;
    let key = local_key(date, parts.to_time().ok()?);
    match (date, zone.trim_start()) {
        (None, "") => Some((Kind::TimeOfDay, key)),
        (None, _) => None,
        (_, "") => Some((Kind::LocalTime, key)),
        (_, zone) => Some((Kind::ZonedTime, key - i128::from(offset_seconds(zone)?) * UNIT)),
    }
}

/// An offset from UTC, after which the zone may be named: `+0000 UTC`, `+01:00[Europe/Paris]`.
fn offset_seconds(zone: &str) -> Option<i32> {
    let offset = ["Z", "z", "UTC", "GMT"].iter().find_map(|utc| zone.strip_prefix(utc));
    if offset.is_some_and(|rest| rest.is_empty() || rest.starts_with('[')) {
        return Some(0);
    }
    let (parts, name) = start(&["%:z", "%z", "%:::z"], offset.unwrap_or(zone))?;
    parts
        .offset()
        .map(|it| it.seconds())
        .filter(|_| name.is_empty() || name.starts_with([' ', '[']))
}

/// The start of `text` in the first of these formats that fits, and the rest of it.
fn start<'t>(formats: &[&str], text: &'t str) -> Option<(BrokenDownTime, &'t str)> {
    let (parts, length) =
        formats.iter().find_map(|it| BrokenDownTime::parse_prefix(it, text).ok())?;
    Some((parts, text.get(length..)?))
}

fn local_key(date: Option<Date>, time: Time) -> i128 {
    let epoch = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
    date.unwrap_or(epoch.date()).to_datetime(time).duration_since(epoch).as_nanos() * NANOSECOND
}
