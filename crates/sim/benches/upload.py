"""Uploads COUNT waypoints to ADDRESS with PEER, which is pymavlink or mavsdk."""

import os
import sys

peer, address, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
items = [(seq, 3, 16, int(seq == 0), 1, 0, 0, 0, 0, 470_000_000 + seq, 80_000_000, 30) for seq in range(count)]
if peer == "pymavlink":
    os.environ["MAVLINK20"] = "1"
    from pymavlink import mavutil

    link = mavutil.mavlink_connection(f"udpout:{address}")
    link.port.bind(("127.0.0.1", 0))
    link.mav.mission_count_send(1, 1, count)
    while (ask := link.recv_match(type=["MISSION_REQUEST_INT", "MISSION_ACK"], blocking=True, timeout=10)).get_type() != "MISSION_ACK":
        link.mav.mission_item_int_send(1, 1, *items[ask.seq])
else:
    from mavsdk import ComponentType, Configuration, Mavsdk
    from mavsdk.plugins.mission_raw import MissionItem, MissionRaw

    configuration = Configuration.create_with_component_type(ComponentType.GROUND_STATION)
    sdk = Mavsdk(configuration)
    sdk.add_any_connection(f"udpout://{address}")
    MissionRaw(sdk.first_autopilot(10)).upload_mission([MissionItem(*item, 0) for item in items])
