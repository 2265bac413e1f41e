//! Orders go straight to the workers on this computer, and through the board to the rest (flight rule 11).

use std::fmt::Display;
use std::time::Duration;

use artex_board::{Board, Order};

use crate::{ApiError, Config, ErrorCode, OrderSent};

/// Once some aircraft have the order, the operator hears so without waiting long for a dead database.
const BOARD_PATIENCE: Duration = Duration::from_secs(5);

/// Sends an order to one worker or, without one, to all that are flying.
pub async fn send_order(
    config: &Config,
    board: impl Future<Output = Result<Board, impl Display>>,
    worker: Option<&str>,
    order: Order,
) -> Result<OrderSent, ApiError> {
    // Whoever says hold, return or land does not want a take-off either, whether the board hears it or not.
    let (folder, stops) = (config.journal_dir(), matches!(order, Order::Hold | Order::Return | Order::Land));
    let ground = |is_grounded| stops.then(|| artex_worker::ground_locally(&folder, worker, is_grounded));
    ground(true);
    let mut workers = artex_worker::order_locally(&folder, worker, order).await;
    let relay = async {
        let board = board.await.map_err(|error| ApiError::new(ErrorCode::DatabaseUnavailable, format!("{error:#}")))?;
        Ok::<_, ApiError>(board.order_the_rest(worker, order, &workers).await?)
    };
    let relayed = if workers.is_empty() {
        Ok(relay.await?)
    } else {
        tokio::time::timeout(BOARD_PATIENCE, relay).await.unwrap_or(Err(artex_board::Error::Timeout.into()))
    };
    if relayed.is_ok() {
        ground(false);
    }
    let missed = relayed.as_ref().err().filter(|_| worker.is_none());
    let warning = missed.map(|error| format!("Only the aircraft linked to this computer have the order: {error}"));
    workers.extend(relayed.unwrap_or_default());
    workers.sort();
    Ok(OrderSent { workers, warning })
}
