//! Why a data folder cannot be used.

use std::fmt::{self, Display};
use std::path::Path;

use crate::error::{Error, ErrorKind};
use crate::failure::Failure;

/// Names the file or folder, and the cause.
#[derive(Clone, Debug)]
pub struct DataError(pub(super) String);

pub type Result<T> = std::result::Result<T, DataError>;

impl DataError {
    /// For `map_err`.
    pub(super) fn cannot<E: Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> DataError {
        move |cause| DataError(format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub fn refused(folder: &Path, cause: impl Display) -> DataError {
        DataError::cannot("use the data folder", folder)(cause)
    }
}

impl Display for DataError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl From<DataError> for Error {
    fn from(DataError(message): DataError) -> Error {
        Error::new(ErrorKind::Data, message)
    }
}

impl From<DataError> for Failure {
    fn from(DataError(message): DataError) -> Failure {
        Failure::unusable(message)
    }
}
