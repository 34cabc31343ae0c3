//! Writes a moment as a date and a time in UTC.

use std::fmt::{self, Display};
use std::time::SystemTime;

const MINUTES_IN_A_DAY: u64 = 24 * 60;

/// A moment in the Gregorian calendar, to the minute.
pub struct UtcTime {
    year: u64,
    month: u64,
    day: u64,
    hour: u64,
    minute: u64,
}

impl UtcTime {
    /// A moment before 1970 counts as the start of that year.
    pub fn new(moment: SystemTime) -> Self {
        let elapsed = moment.duration_since(SystemTime::UNIX_EPOCH);
        let minutes = elapsed.unwrap_or_default().as_secs() / 60;
        let mut days = minutes / MINUTES_IN_A_DAY;
        let mut year = 1970;
        let mut month = 1;
        while days >= days_in_month(year, month) {
            days -= days_in_month(year, month);
            year += month / 12;
            month = month % 12 + 1;
        }
        Self {
            year,
            month,
            day: days + 1,
            hour: minutes / 60 % 24,
            minute: minutes % 60,
        }
    }

    /// The moment in ISO 8601, such as `2024-02-29T13:05Z`.
    pub fn iso(&self) -> String {
        format!("{}T{:02}:{:02}Z", self.date(), self.hour, self.minute)
    }

    fn date(&self) -> String {
        format!("{}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

impl Display for UtcTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:02}:{:02} UTC", self.date(), self.hour, self.minute)
    }
}

fn days_in_month(year: u64, month: u64) -> u64 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 if is_leap => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn moments_match_the_date_command() {
        for (seconds, expected) in [
            (0, "1970-01-01T00:00Z"),
            (951_782_400, "2000-02-29T00:00Z"),
            (1_735_689_599, "2024-12-31T23:59Z"),
            (4_107_542_400, "2100-03-01T00:00Z"),
        ] {
            let moment = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            assert_eq!(UtcTime::new(moment).iso(), expected);
        }
    }
}
