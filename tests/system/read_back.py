"""Prints the items of a .plan or a waypoint list as MAVSDK or pymavlink reads them. Opens no socket."""

import json
import math
import sys

from pymavlink import mavwp
from pymavlink.dialects.v20 import common


def row(item, scale):
    values = [item.param1, item.param2, item.param3, item.param4, item.x * scale, item.y * scale, item.z]
    return [item.command, item.frame] + [None if math.isnan(value) else value for value in values]


def by_pymavlink(path):
    loader = mavwp.MAVWPLoader()
    loader.load(path)
    return {"mission": [row(item, 1) for item in loader.wpoints[1:]], "home": row(loader.wpoints[0], 1)}


def by_mavsdk(path):
    import mavsdk
    from mavsdk.plugins.mission_raw import MissionRaw

    with mavsdk.Mavsdk(mavsdk.Configuration.create_with_component_type(mavsdk.ComponentType.GROUND_STATION)) as sdk:
        # Its importer belongs to an aircraft, so it is handed one heartbeat.
        sdk.add_any_connection("raw://")
        link = common.MAVLink(None, srcSystem=1, srcComponent=1)
        heartbeat = link.heartbeat_encode(common.MAV_TYPE_QUADROTOR, common.MAV_AUTOPILOT_PX4, 0, 0, 0)
        sdk.pass_received_raw_bytes(bytes(heartbeat.pack(link)))
        plan = MissionRaw(sdk.first_autopilot(60)).import_qgroundcontrol_mission(path)
        lists = {"mission": plan.mission_items, "fence": plan.geofence_items}
        return {name: [row(item, 1e-7) for item in items] for name, items in lists.items()}


if __name__ == "__main__":
    source, target = sys.argv[1:]
    # MAVSDK logs on standard output.
    with open(target, "w", encoding="utf-8") as result:
        json.dump(by_mavsdk(source) if source.endswith(".plan") else by_pymavlink(source), result)
