//! Where the autopilot is in its mission, and the path that its mode calls for.

use artex_flight::wire::{copter_mode, from_e7};
use mavlink::dialects::common::{MISSION_ITEM_REACHED_DATA, MavCmd, MavMessage, MissionState};

use super::Autopilot;
use super::reports::Report;
use crate::airframe::Leg;
use crate::fence::Fence;
use crate::route::{DEFAULT_SPEED_M_S, Route, is_navigation, speed_change};

impl Autopilot {
    pub(super) fn is_flying_mission(&self) -> bool {
        self.flying && self.mode == copter_mode::AUTO
    }

    pub(super) fn mission_state(&self) -> MissionState {
        let current = self.missions.items().get(usize::from(self.index));
        let returning = current.is_some_and(|item| item.command == MavCmd::MAV_CMD_NAV_RETURN_TO_LAUNCH);
        match () {
            () if self.missions.items().len() < 2 || self.mission_is_invalid => MissionState::MISSION_STATE_NO_MISSION,
            () if self.complete || (self.is_px4() && returning) => MissionState::MISSION_STATE_COMPLETE,
            () if self.is_px4() && self.flying => MissionState::MISSION_STATE_ACTIVE,
            () if !self.is_flying_mission() => MissionState::MISSION_STATE_NOT_STARTED,
            () if self.airframe.paused => MissionState::MISSION_STATE_PAUSED,
            () => MissionState::MISSION_STATE_ACTIVE,
        }
    }

    pub(super) fn follow_uploads(&mut self) {
        let changes = self.missions.take_changes();
        if changes.fence {
            self.fence = Fence::new(self.missions.fence(), &self.frame);
        }
        if self.is_px4() && (changes.fence || changes.mission) {
            // PX4 stores a mission first, and judges it afterwards.
            let mut places = self.missions.items()[1..].iter().filter(|item| is_navigation(item) && item.x != 0);
            self.mission_is_invalid =
                places.any(|item| !self.fence.allows(self.frame.to_metres(from_e7(item.x, item.y))));
        }
        if let Some(current) = changes.current {
            (self.index, self.complete) = (current, false);
        }
        if changes.mission {
            self.was_photographing = false;
        }
        // A mission that no longer reaches the current item leaves the old path to be flown.
        if changes.mission && self.is_flying_mission() && self.next_navigation(self.index).is_some() {
            self.replan_in_place();
        }
    }

    pub(super) fn end_leg(&mut self, leg: Leg) {
        self.mark();
        self.stream(Report::Position);
        if leg.lands {
            self.flying = false;
            self.stream(Report::Battery);
            self.stream(Report::Landed);
        }
        if let Some(index) = leg.item {
            let reached = MISSION_ITEM_REACHED_DATA { seq: index - self.missions.hidden() };
            let times = if self.is_px4() { 2 } else { 1 };
            self.outbox.extend(std::iter::repeat_n(MavMessage::MISSION_ITEM_REACHED(reached), times));
            self.complete = leg.lands || !self.begin_item(index.saturating_add(1));
            self.stream(Report::Mission);
        }
        if leg.lands {
            self.disarm();
            self.stream(Report::Position);
        }
    }

    pub(super) fn next_navigation(&self, from: u16) -> Option<u16> {
        self.missions.items().iter().skip(from.max(1).into()).find(|item| is_navigation(item)).map(|item| item.seq)
    }

    /// Runs the instant items from `from` on, and makes the one after them current, if there is one.
    pub(super) fn begin_item(&mut self, from: u16) -> bool {
        self.payload.heading_deg = None;
        for index in usize::from(from.max(1))..self.missions.items().len() {
            let item = self.missions.items()[index].clone();
            if is_navigation(&item) {
                self.index = item.seq;
                if self.is_px4() && item.param4.is_finite() {
                    self.payload.heading_deg = Some(item.param4.into());
                }
                return true;
            }
            self.mission_speed_m_s = speed_change(self.setup.firmware, &item).unwrap_or(self.mission_speed_m_s);
            self.operate(&item);
        }
        false
    }

    pub(super) fn enter(&mut self, mode: u32) {
        let left = std::mem::replace(&mut self.mode, mode);
        if left == mode || !self.flying {
            return;
        }
        self.mark();
        if self.is_px4() && left == copter_mode::AUTO {
            self.was_photographing = std::mem::take(&mut self.payload.photo_every_m) > 0.0;
        } else if mode == copter_mode::AUTO && !self.is_px4() {
            (self.mission_speed_m_s, self.payload.region) = (DEFAULT_SPEED_M_S, None);
        } else if mode == copter_mode::AUTO && std::mem::take(&mut self.was_photographing) {
            // PX4 goes back to the start of a photographed leg.
            let passed = self.missions.items().iter().take(self.index.into()).skip(1);
            self.index = passed.rev().find(|item| is_navigation(item)).map_or(self.index, |item| item.seq);
        }
        self.replan();
    }

    pub(super) fn replan_in_place(&mut self) {
        let paused = self.airframe.paused;
        self.replan();
        self.airframe.paused = paused;
    }

    /// Gives the airframe the path that the mode calls for. Modes with none hover.
    pub(super) fn replan(&mut self) {
        let mut route = Route {
            setup: &self.setup,
            frame: self.frame,
            origin_msl_m: self.origin_msl_m,
            home: self.home,
            return_height_m: self.parameters.return_height_m(),
            speed_m_s: self.mission_speed_m_s,
            end: self.airframe.stopping_point(),
            legs: Vec::new(),
        };
        match self.mode {
            copter_mode::AUTO if !self.complete => {
                route.fly_items(self.missions.items().get(self.index.max(1).into()..).unwrap_or_default());
            }
            copter_mode::RTL => route.return_home(),
            copter_mode::LAND => route.land(),
            _ => {}
        }
        self.airframe.follow(route.legs);
    }
}
