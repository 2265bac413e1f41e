"""MAVSDK's vehicle side, standing on the ground and calling ADDRESS."""

import sys
import time

from mavsdk import ComponentType, Configuration, Mavsdk, log_subscribe
from mavsdk.plugins.action_server import ActionServer, AllowableFlightModes
from mavsdk.plugins.mission_raw_server import MissionRawServer
from mavsdk.plugins.param_server import ParamServer
from mavsdk.plugins.telemetry_server import FixType, GpsInfo, Heading, Position, RawGps, TelemetryServer, VelocityNed

log_subscribe(lambda *_: True)
sdk = Mavsdk(Configuration.create_with_component_type(ComponentType.AUTOPILOT))
component = sdk.server_component()
actions, missions = ActionServer(component), MissionRawServer(component)
parameters, telemetry = ParamServer(component), TelemetryServer(component)
actions.set_allowable_flight_modes(AllowableFlightModes(*[True] * 7))
actions.subscribe_flight_mode_change(lambda *_: None)
missions.subscribe_incoming_mission(lambda *_: None)
parameters.provide_param_int("COM_LOW_BAT_ACT", 0)
parameters.provide_param_int("NAV_DLL_ACT", 0)
parameters.provide_param_float("BAT_CRIT_THR", 0.07)
parameters.provide_param_float("RTL_RETURN_ALT", 60)
sdk.add_any_connection(f"udpout://{sys.argv[1]}")
for _ in range(1500):
    telemetry.publish_raw_gps(RawGps(0, 47.25, 8.5, *[0] * 10), GpsInfo(12, FixType.FIX_3D))
    telemetry.publish_position(Position(47.25, 8.5, 410, 0), VelocityNed(0, 0, 0), Heading(0))
    time.sleep(0.2)
