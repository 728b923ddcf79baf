//! Why a data folder cannot be used.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// Names the file or folder, and the cause.
#[derive(Clone, Debug)]
pub struct DataError(pub(super) String);

pub type Result<T> = std::result::Result<T, DataError>;

impl DataError {
    /// For `map_err`.
    pub(super) fn cannot<E: Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> DataError {
        move |cause| DataError(format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub(super) fn refused(folder: &Path, cause: impl Display) -> DataError {
        DataError::cannot("use the data folder", folder)(cause)
    }
}

impl Display for DataError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for DataError {}

impl From<DataError> for io::Error {
    fn from(error: DataError) -> io::Error {
        io::Error::other(error)
    }
}
