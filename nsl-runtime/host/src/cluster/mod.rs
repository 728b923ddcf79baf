//! The commands `node` and `cluster`, which give the runtime's node a NATS to run on.

mod advertising;
mod founding;
mod host;
mod nats;
mod node;
mod operate;
mod status;
mod survey;

use nsl_runtime::cluster::StoreError;

pub use self::node::node;
pub use self::operate::cluster;
use crate::failure::Failure;

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Failure {
        let hint = match error {
            StoreError::OtherProgram(_) => "\nTo run another program on the same NATS, give it a --world of its own.",
            _ => "",
        };
        Failure::unusable(format!("{error}{hint}"))
    }
}
