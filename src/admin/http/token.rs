//! The bearer token, which every request that changes something must carry.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::input::{self, InputError};

const VARIABLE: &str = "STRATUM_HOST_TOKEN";
const FILE: &str = "http-token";

pub(crate) struct Token(String);

impl Token {
    /// From the environment, or else from a file in the data folder, which is created if need be.
    pub(crate) fn find(data_folder: &Path) -> Result<Self, InputError> {
        let given = std::env::var_os(VARIABLE).unwrap_or_default();
        if !given.to_string_lossy().trim().is_empty() {
            return Self::checked(&given.to_string_lossy(), VARIABLE);
        }
        let path = data_folder.join(FILE);
        let name = path.display().to_string();
        if !path.exists() || input::read_text(&path)?.trim().is_empty() {
            create(&path)
                .map_err(|error| InputError::new(&name, format!("cannot be created: {error}")))?;
        }
        log::info!("The HTTP token is in {name}");
        Self::checked(&input::read_text(&path)?, &name)
    }

    pub(super) fn checked(text: &str, source: &str) -> Result<Self, InputError> {
        match text.trim() {
            token if token.bytes().all(|byte| (b' '..=b'~').contains(&byte)) => {
                Ok(Self(token.into()))
            }
            _ => Err(InputError::new(source, "a token must be one line of ASCII text")),
        }
    }

    /// Compares in constant time, so that timing gives away nothing of the token.
    pub(super) fn is(&self, offered: &[u8]) -> bool {
        constant_time_eq::constant_time_eq(self.0.as_bytes(), offered)
    }
}

fn create(path: &Path) -> io::Result<()> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    // An empty file may be there, readable by anyone.
    std::fs::remove_file(path).ok();
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    writeln!(
        options.write(true).create_new(true).open(path)?,
        "{:032x}",
        u128::from_le_bytes(bytes)
    )
}
