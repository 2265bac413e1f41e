//! The operator's orders to a flying aircraft (flight rule 11).

use artex_board::{Order, Phase};
use artex_flight::{Mode, State};

use crate::local_orders;
use crate::returning::Homing;
use crate::worker::Worker;

impl Worker {
    /// Carries out the operator's orders as they come. A later one cuts an earlier one short.
    /// They may be about `attempt` or any chunk that follows it in the same flight.
    pub(crate) async fn obey(&self, attempt: i64) -> ! {
        let mut orders = self.pulse.order.subscribe();
        let mut listen_locally = std::pin::pin!(async {
            loop {
                tokio::time::sleep(local_orders::LOOK_EVERY).await;
                if let Some(order) = local_orders::take(&self.folder.path) {
                    self.pulse.order.send_replace(Some((attempt, order)));
                }
            }
        });
        loop {
            let order = orders.borrow_and_update().filter(|(about, ..)| *about >= attempt);
            let carry_out = async {
                if let Some((_, order)) = order {
                    tracing::info!(?order, "ordered");
                    let failure = self.carry_out(order).await.err().map(|cause| format!("{order:?} failed: {cause}"));
                    self.pulse.show(Phase::Flying, failure);
                }
                std::future::pending().await
            };
            tokio::select! {
                _ = orders.changed() => {}
                () = carry_out => {}
                () = &mut listen_locally => {}
            }
        }
    }

    /// Whether the operator's last word on this flight was hold, return or land.
    pub(crate) fn is_ordered_to_stop(&self) -> bool {
        matches!(*self.pulse.order.borrow(), Some((_, Order::Hold | Order::Return | Order::Land)))
    }

    async fn carry_out(&self, order: Order) -> Result<(), String> {
        // Without waiting for a live link: the aircraft may hear us though we do not hear it.
        // Before a launch it stands disarmed in a manual mode, with nobody at the controls.
        let is_pilot_s = |state: &State| state.armed && (state.taken_over || state.mode == Mode::Pilot);
        if self.vehicle.state().borrow().as_ref().is_some_and(is_pilot_s) {
            return Err("a pilot has taken the controls".into());
        }
        let off_path = self.pulse.progress.borrow().as_ref().is_some_and(|progress| progress.off_path);
        let off_path = off_path || *self.pulse.homing.borrow() != Homing::No;
        let order = match order {
            Order::Resume if off_path => return Err("the aircraft has left its checked path; return it".into()),
            Order::Resume => artex_flight::Order::Resume,
            Order::Hold => artex_flight::Order::Hold,
            Order::Return => return Box::pin(self.return_home()).await.map_err(|error| error.to_string()),
            Order::Land => artex_flight::Order::Land,
            Order::Clear => return Ok(()),
        };
        self.vehicle.order(order).await.map_err(|error| error.to_string())
    }
}
