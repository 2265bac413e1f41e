"""Flies a spray mission on the simulator at ADDRESS with the key in KEY_FILE, then reads TLOG."""

import hashlib
import os
import sys
import time

os.environ["MAVLINK20"] = "1"
from pymavlink import mavutil

address, key_file, tlog = sys.argv[1:]
link = mavutil.mavlink_connection(f"udpout:{address}", dialect="ardupilotmega")
link.port.bind(("127.0.0.1", 0))
mav = mavutil.mavlink


def wait(kind, test=lambda message: True, send=lambda: None):
    for _ in range(60):
        send()
        until = time.monotonic() + 1
        while time.monotonic() < until:
            message = link.recv_match(type=kind, blocking=True, timeout=1)
            if message and test(message):
                assert message.get_signed()
                return message
    sys.exit(f"no {kind}")


def command(number, *parameters):
    def send():
        link.mav.command_long_send(1, 1, number, 0, *(parameters + (0,) * 7)[:7])

    assert wait("COMMAND_ACK", lambda ack: ack.command == number, send).result == mav.MAV_RESULT_ACCEPTED


link.mav.command_long_send(1, 1, mav.MAV_CMD_DO_SET_MODE, 0, 1, 9, 0, 0, 0, 0, 0)
with open(key_file, "rb") as passphrase:
    link.setup_signing(hashlib.sha256(passphrase.read()).digest())
first = wait("HEARTBEAT", send=lambda: link.mav.heartbeat_send(mav.MAV_TYPE_GCS, mav.MAV_AUTOPILOT_INVALID, 0, 0, 0))
assert mavutil.mode_string_v10(first) == "STABILIZE", "an unsigned command was obeyed"

LAT, LON = 472_500_000, 85_000_000
items = [
    (mav.MAV_CMD_NAV_WAYPOINT, 0, LAT, LON, 0),
    (mav.MAV_CMD_NAV_TAKEOFF, 0, LAT, LON, 20),
    (mav.MAV_CMD_DO_SPRAYER, 1, 0, 0, 0),
    (mav.MAV_CMD_NAV_WAYPOINT, 0, LAT + 9000, LON, 20),
    (mav.MAV_CMD_NAV_RETURN_TO_LAUNCH, 0, 0, 0, 0),
]
link.mav.mission_count_send(1, 1, len(items))
while (ask := wait(["MISSION_REQUEST", "MISSION_ACK"], lambda it: getattr(it, "type", 0) != 13)).get_type() != "MISSION_ACK":
    number, parameter, *place = items[ask.seq]
    link.mav.mission_item_int_send(1, 1, ask.seq, 3, number, 0, 1, parameter, 0, 0, 0, *place)
for seq, (number, parameter, lat, *_) in enumerate(items):
    held = wait("MISSION_ITEM_INT", lambda item: item.seq == seq, lambda: link.mav.mission_request_int_send(1, 1, seq))
    assert (held.command, held.param1, held.x) == (number, parameter, lat), held

assert wait("PARAM_VALUE", send=lambda: link.param_fetch_one("RTL_ALT")).param_value == 1500
command(mav.MAV_CMD_SET_MESSAGE_INTERVAL, mav.MAVLINK_MSG_ID_GLOBAL_POSITION_INT, 500_000)
command(mav.MAV_CMD_DO_SET_MODE, 1, 4)
command(mav.MAV_CMD_COMPONENT_ARM_DISARM, 1)
command(mav.MAV_CMD_MISSION_START)
wait("MISSION_ITEM_REACHED", lambda reached: reached.seq == 4)
wait("HEARTBEAT", lambda beat: not beat.base_mode & mav.MAV_MODE_FLAG_SAFETY_ARMED)

log = mavutil.mavlink_connection(tlog, dialect="ardupilotmega")
logged = list(iter(log.recv_msg, None))
assert max(it.lat for it in logged if it.get_type() == "GLOBAL_POSITION_INT") == LAT + 9000
assert not any(it.get_type() == "BAD_DATA" for it in logged[:-1])
assert {it.get_srcSystem() for it in logged[:-1]} == {1, 255} and abs(logged[0]._timestamp - time.time()) < 600
