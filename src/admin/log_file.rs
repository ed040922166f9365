//! `stratum-host.log` and its older parts. No name here is one that the game's server uses, so
//! the two can share a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

const MAX_BYTES: u64 = 10 << 20;
const OLD_PARTS: u32 = 5;
/// The file is opened anew this often, which follows a rotation by another program.
const REOPEN: Duration = Duration::from_secs(1);

pub(super) struct LogFile {
    folder: PathBuf,
    max_bytes: u64,
    file: File,
    bytes: u64,
    opened: Instant,
    is_failing: bool,
}

fn part(folder: &Path, age: u32) -> PathBuf {
    folder.join(if age == 0 {
        "stratum-host.log".into()
    } else {
        format!("stratum-host.{age}.log")
    })
}

fn open_newest(folder: &Path) -> io::Result<(File, u64)> {
    fs::create_dir_all(folder)?;
    let file = File::options().create(true).append(true).open(part(folder, 0))?;
    let bytes = file.metadata()?.len();
    Ok((file, bytes))
}

impl LogFile {
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let (file, bytes) = open_newest(folder)?;
        Ok(Self {
            folder: folder.into(),
            max_bytes: MAX_BYTES,
            file,
            bytes,
            opened: Instant::now(),
            is_failing: false,
        })
    }

    /// Puts the date before a line that begins with the time.
    pub(super) fn append(&mut self, line: &str) {
        let result = self.write(&format!("{} {line}", date_of(line, Timestamp::now())));
        // Only the first failure in a row is logged: writing that very line would fail and log again.
        if let (Err(error), false) = (&result, self.is_failing) {
            log::error!("{} cannot be written: {error}", part(&self.folder, 0).display());
        }
        self.is_failing = result.is_err();
    }

    fn write(&mut self, line: &str) -> io::Result<()> {
        if self.opened.elapsed() >= REOPEN {
            self.reopen()?;
        }
        if self.bytes > 0 && self.bytes + line.len() as u64 > self.max_bytes {
            for age in (0..OLD_PARTS).rev().filter(|age| part(&self.folder, *age).exists()) {
                fs::rename(part(&self.folder, age), part(&self.folder, age + 1))?;
            }
            self.reopen()?;
        }
        self.file.write_all(line.as_bytes())?;
        self.bytes += line.len() as u64;
        Ok(())
    }

    fn reopen(&mut self) -> io::Result<()> {
        (self.file, self.bytes) = open_newest(&self.folder)?;
        self.opened = Instant::now();
        Ok(())
    }
}

/// The UTC date of a line that was logged a moment before `now`, which may be across midnight.
fn date_of(line: &str, now: Timestamp) -> Date {
    let now = Offset::UTC.to_datetime(now);
    let is_yesterdays = now.hour() == 0 && line.starts_with("23:");
    if is_yesterdays { now.date().yesterday().unwrap_or(now.date()) } else { now.date() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_cross_leap_days_and_years() {
        let date = |line, day: i64| {
            date_of(line, Timestamp::from_second(day * 86_400).unwrap()).to_string()
        };
        assert_eq!(date("23:59", 19_783), "2024-02-29");
        assert_eq!(
            [0, 11_016, 19_782, 20_088, 47_541].map(|day| date("00:00", day)),
            ["1970-01-01", "2000-02-29", "2024-02-29", "2024-12-31", "2100-03-01"]
        );
    }

    #[test]
    fn a_full_file_is_rotated_and_only_the_oldest_lines_go() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("server-main.log"), "the game's").unwrap();
        // A line takes 14 bytes with its date, so each part holds two.
        let mut file = LogFile { max_bytes: 30, ..LogFile::open(folder.path()).unwrap() };
        (10..30).for_each(|number| file.append(&format!("{number}\n")));

        let parts = (0..=OLD_PARTS).rev().map(|age| part(folder.path(), age));
        let kept: String = parts.map(|part| fs::read_to_string(part).unwrap()).collect();
        let numbers: Vec<u32> = kept.lines().map(|line| line[11..].parse().unwrap()).collect();
        assert_eq!(numbers, Vec::from_iter(18..30));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 7);
        assert_eq!(fs::read(folder.path().join("server-main.log")).unwrap(), b"the game's");
    }
}
