//! Whether an aircraft can be heard on a link.

use std::io::ErrorKind;
use std::time::Duration;

use artex_flight::{Endpoint, Link, Vehicle};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::Finding;

/// Autopilots beat once a second.
const LISTEN_FOR: Duration = Duration::from_secs(4);

pub(crate) async fn examine(links: &[Endpoint]) -> Vec<Finding> {
    let probes: JoinSet<_> = links.iter().cloned().map(probe).collect();
    probes.join_all().await.into_iter().flatten().collect()
}

async fn probe(endpoint: Endpoint) -> Option<Finding> {
    let opened = timeout(LISTEN_FOR * 2, Link::open(&endpoint)).await.unwrap_or_else(|late| Err(late.into()));
    let error = match opened {
        Ok(link) => {
            let vehicle = Vehicle::new(link);
            let mut heard = vehicle.state();
            let remedy = "Check that the aircraft is on, that the radios are paired, and the baud rate or port.";
            let silence = Finding::fault("no_heartbeat", format!("No aircraft is heard on {endpoint}."), remedy);
            return timeout(LISTEN_FOR, heard.wait_for(Option::is_some)).await.is_err().then_some(silence);
        }
        Err(error) => error,
    };
    let finding = match error.kind() {
        // Windows says "access denied" of a serial port that is in use.
        ErrorKind::PermissionDenied if cfg!(unix) => Finding::fault(
            "port_denied",
            format!("This user may not open {endpoint}."),
            "Add the user to the group that owns the port, usually `dialout`, and sign in again.",
        ),
        ErrorKind::AddrInUse | ErrorKind::ResourceBusy | ErrorKind::PermissionDenied => Finding::fault(
            "port_busy",
            format!("Another program has {endpoint} open."),
            "Close the other ground station or worker.",
        ),
        _ => {
            Finding::fault("link_unavailable", format!("{endpoint} cannot be opened."), "Check the cable and the name.")
        }
    };
    Some(finding.seen(error))
}
