// Written from the Rust types by `cargo xtask types`.

/**
 * One thing done on reaching a point.
 */
export type Action = { "kind": "hold",
/**
 * For how long.
 */
seconds: number, } | { "kind": "face",
/**
 * Clockwise from north.
 */
heading_deg: number, } | { "kind": "look_at",
/**
 * The place.
 */
at: LatLon,
/**
 * Its height; in a task or a flight, always above sea level.
 */
height: Height, } | { "kind": "look_ahead" } | { "kind": "gimbal",
/**
 * Up from level: -90 is straight down.
 */
pitch_deg: number,
/**
 * Clockwise from the nose.
 */
yaw_deg: number, } | { "kind": "photo" } | { "kind": "start_video" } | { "kind": "stop_video" };

/**
 * Some aircraft of one type. A fleet is a list of these, and its aircraft are numbered through the list.
 */
export type AircraftGroup = {
/**
 * The type, as the user calls it.
 */
name: string,
/**
 * How many there are.
 */
count: number,
/**
 * What each can do.
 */
profile: AircraftProfile,
/**
 * What each carries, such as `rgb` or `thermal`.
 */
sensors: Array<string>,
/**
 * The name of the launch site where they stand. Without one the planner chooses.
 */
site: string | null, };

/**
 * The performance of one type of multirotor.
 */
export type AircraftProfile = {
/**
 * Greatest ground speed.
 */
top_speed_m_s: number,
/**
 * Horizontal acceleration and braking.
 */
acceleration_m_s2: number,
/**
 * Greatest rate of climb.
 */
climb_m_s: number,
/**
 * Greatest rate of descent.
 */
descent_m_s: number,
/**
 * The tightest turn that it may be asked to fly; at 0 it stops and turns on the spot.
 */
turn_radius_m: number,
/**
 * What its spray tank holds.
 */
tank_l: number,
/**
 * Flying time from a full battery down to the reserve.
 */
endurance_s: number,
/**
 * Time on the ground between two sorties.
 */
swap_s: number,
/**
 * How many mission items its autopilot holds.
 */
max_mission_items: number, };

/**
 * Something that a person should see.
 */
export type Alert = {
/**
 * Rises with time.
 */
id: number,
/**
 * When the board learnt of it.
 */
at: string,
/**
 * `job_blocked`, `job_failed`, `worker_lost`, or a sensor's name.
 */
kind: string,
/**
 * For people.
 */
message: string,
/**
 * False for a rehearsal.
 */
live: boolean,
/**
 * The job concerned.
 */
job_id: number | null,
/**
 * The task concerned.
 */
task_id: number | null,
/**
 * The worker concerned.
 */
worker_id: string | null,
/**
 * Where the aircraft was, in degrees north.
 */
lat: number | null,
/**
 * Where the aircraft was, in degrees east.
 */
lon: number | null,
/**
 * When a person said that they had seen it.
 */
acknowledged_at: string | null, };

/**
 * The body of every response that is not a success.
 */
export type ApiError = {
/**
 * For programs.
 */
code: ErrorCode,
/**
 * For people.
 */
message: string, };

/**
 * A camera's geometry.
 */
export type Camera = {
/**
 * Maker and model.
 */
name: string,
/**
 * Across the path.
 */
sensor_width_mm: number,
/**
 * Pixels across the path.
 */
width_px: number,
/**
 * Pixels along the path.
 */
height_px: number,
/**
 * The true one, not a 35 mm equivalent.
 */
focal_length_mm: number, };

/**
 * One answer to a [`Question`].
 */
export type Choice = {
/**
 * For the option.
 */
value: string,
/**
 * For people.
 */
label: string, };

/**
 * What a conditional job waits for, and what it checks at launch.
 */
export type Conditions = {
/**
 * Only an aircraft with this much charge takes a task.
 */
min_battery_percent?: number | null,
/**
 * It waits for a fresh reading of no more wind than this.
 */
max_wind_m_s?: number | null,
/**
 * Checked at launch, on the card of the aircraft's camera.
 */
min_free_storage_mb?: number | null, };

/**
 * Which database this station uses.
 */
export type Connection = { "kind": "private" } | { "kind": "server" } & Server | { "kind": "environment" };

/**
 * A strip along a line.
 */
export type Corridor = {
/**
 * Its width to the left, looking from the line's first vertex.
 */
left_m: number,
/**
 * Its width to the right.
 */
right_m: number,
/**
 * The height of the pylons and wires on the line.
 */
structure_height_m: number, };

/**
 * Who flies a job.
 */
export type Crew = { "kind": "own_simulators",
/**
 * How many.
 */
count: number,
/**
 * Simulated seconds in each real one.
 */
speedup: number, } | { "kind": "any_simulators" } | { "kind": "live" };

/**
 * Whether the board can be reached.
 */
export type DatabaseStatus = { "state": "starting" } | { "state": "ready",
/**
 * `user@host:port/database`, or nothing for the private server.
 */
server: string | null, } | { "state": "unavailable",
/**
 * The cause.
 */
message: string, };

/**
 * The stable kinds of [`ApiError`].
 */
export type ErrorCode = "bad_request" | "bad_file" | "unplannable" | "unauthorized" | "forbidden" | "not_found" | "refused" | "database_unavailable" | "internal";

/**
 * What the station pushes. A new stream starts with the present `database`, `board`, `workers` and `alerts`.
 */
export type Event = { "kind": "database",
/**
 * How it stands now.
 */
status: DatabaseStatus, } | { "kind": "board",
/**
 * Every unfinished job and the latest finished ones, newest first.
 */
jobs: Array<Job>,
/**
 * Their tasks, oldest first.
 */
tasks: Array<TaskRow>, } | { "kind": "workers",
/**
 * By id.
 */
workers: Array<Worker>, } | { "kind": "alerts",
/**
 * Those not yet acknowledged, newest first.
 */
alerts: Array<Alert>, } | { "kind": "trails",
/**
 * One for each flight with new points.
 */
trails: Array<Trail>, };

/**
 * A format, as offered to the user.
 */
export type ExportFormat = {
/**
 * Its name, which no other has.
 */
label: string,
/**
 * Without the dot.
 */
ending: string,
/**
 * What the user must choose for it.
 */
question: Question | null, };

/**
 * A plan, written.
 */
export type Exported = {
/**
 * The file's name. Several files come as one zip.
 */
name: string,
/**
 * Its content.
 */
base64: string,
/**
 * What the format cannot hold, and what to set before flying.
 */
report: Array<string>, };

/**
 * One shape on the map.
 */
export type Feature = {
/**
 * Plain text; may be empty.
 */
name: string,
/**
 * The file's description, kept as text.
 */
notes: string,
/**
 * Where it is.
 */
geometry: Geometry,
/**
 * What it is for.
 */
role: Role, };

/**
 * A mission, and the map to show under it.
 */
export type FieldJob = {
/**
 * What is to be flown.
 */
mission: Mission,
/**
 * The id of a map, or none.
 */
source: string | null, };

/**
 * How the work is flown, once the camera or the sprayer has had its say.
 */
export type Figures = {
/**
 * Height of the work above the ground.
 */
altitude_m: number,
/**
 * Distance between lines.
 */
spacing_m: number,
/**
 * Distance between photos, if any are taken by distance.
 */
photo_every_m: number | null,
/**
 * The ground size of a pixel, in a survey.
 */
ground_resolution_cm: number | null,
/**
 * What the pump delivers at the mission's speed, in spraying.
 */
flow_l_min: number | null, };

/**
 * One thing that is wrong.
 */
export type Finding = {
/**
 * Stable, in snake case, for programs.
 */
code: string,
/**
 * Whether it stops work now.
 */
severity: FindingSeverity,
/**
 * The cause, in plain words.
 */
message: string,
/**
 * What was seen.
 */
evidence: string,
/**
 * What to do.
 */
remedy: string,
/**
 * What ARTEX can do by itself.
 */
repair: Repair | null, };

/**
 * Whether a [`Finding`] stops work now.
 */
export type FindingSeverity = "fault" | "warning";

/**
 * What an autopilot is doing.
 */
export type FlightMode = "mission" | "hold" | "return" | "land" | "guided" | "pilot";

/**
 * A shape.
 */
export type Geometry = { "kind": "point",
/**
 * The place.
 */
at: Vertex, } | { "kind": "line",
/**
 * In order.
 */
vertices: Array<Vertex>, } | { "kind": "polygon" } & Polygon;

/**
 * Where a mission's ground heights come from.
 */
export type Ground = { "kind": "unknown" } | { "kind": "flat" } | { "kind": "tiles" } | { "kind": "elevation",
/**
 * The file's name, as the user knows it.
 */
name: string,
/**
 * SHA-256 of its content, in hexadecimal.
 */
digest: string, };

/**
 * A height, and what it is measured from.
 */
export type Height = {
/**
 * Upwards.
 */
metres: number,
/**
 * Its zero.
 */
above: HeightReference, };

/**
 * The zero of a [`Height`].
 */
export type HeightReference = "sea_level" | "ellipsoid" | "home" | "ground";

/**
 * What a hole in an area means.
 */
export type Holes = "skip" | "obstacle";

/**
 * A file, read.
 */
export type Imported = {
/**
 * What it holds.
 */
mission: Mission,
/**
 * Whether the settings and roles are the file's own, rather than defaults.
 */
saved_by_artex: boolean,
/**
 * Whether the file gave any settings. Another program's gives at most height, speed, spacing and payload.
 */
has_settings: boolean,
/**
 * What could not be carried over.
 */
report: Array<string>, };

/**
 * Facts about this station that do not change while it runs.
 */
export type Info = {
/**
 * ARTEX's version.
 */
version: string,
/**
 * Where it keeps its state and logs.
 */
data_dir: string,
/**
 * Endings of the files that it imports, in lower case and without the dot.
 */
mission_endings: Array<string>,
/**
 * Endings of elevation files.
 */
elevation_endings: Array<string>,
/**
 * The settings of a new mission.
 */
default_settings: Settings,
/**
 * The fastest that a simulator runs.
 */
max_speedup: number,
/**
 * The most simulators that one rehearsal may start.
 */
max_simulators: number,
/**
 * Whether fetching map tiles is switched off.
 */
offline: boolean, };

/**
 * One run of a plan.
 */
export type Job = {
/**
 * Counts from 1 on each board.
 */
id: number,
/**
 * The mission's name.
 */
name: string,
/**
 * False for a rehearsal.
 */
live: boolean,
/**
 * How far it has come.
 */
state: JobState,
/**
 * What decides when it flies.
 */
kind: JobKind,
/**
 * Tasks of a job with a higher one are claimed first.
 */
priority: number,
/**
 * Nothing launches before this.
 */
starts_at: string | null,
/**
 * It expires if nothing has launched by then.
 */
launch_by: string | null,
/**
 * What it waits for, and checks at launch.
 */
conditions: Conditions | null,
/**
 * The job whose unflown work this tries again.
 */
parent_id: number | null,
/**
 * Why its tasks may not be claimed yet.
 */
waiting: string | null,
/**
 * When it was posted.
 */
created_at: string,
/**
 * When it ended.
 */
finished_at: string | null,
/**
 * Why it is blocked, failed or was cancelled.
 */
reason: string | null,
/**
 * The length of all its routes.
 */
route_m: number,
/**
 * How much of that has been flown.
 */
flown_m: number, };

/**
 * What decides when a [`Job`] flies.
 */
export type JobKind = "immediate" | "timed" | "conditional";

/**
 * What the map shows of a job.
 */
export type JobMap = {
/**
 * As it was when posted.
 */
mission: Mission,
/**
 * The plan; a task's track is the one with its `planned_for` and `sortie`.
 */
planned: Array<Track>,
/**
 * Each flight so far, from its first point.
 */
flown: Array<Trail>, };

/**
 * How far a [`Job`] has come.
 */
export type JobState = "created" | "preparing" | "ready" | "in_progress" | "paused" | "blocked" | "completed" | "failed" | "cancelled";

/**
 * A position in WGS 84 degrees.
 */
export type LatLon = {
/**
 * Degrees north, -90 to 90.
 */
lat: number,
/**
 * Degrees east, -180 to 180.
 */
lon: number, };

/**
 * One revision of a mission in the library.
 */
export type LibraryEntry = {
/**
 * The same for all its revisions.
 */
id: number,
/**
 * Counts its saves from 1.
 */
revision: number,
/**
 * The mission's name.
 */
name: string,
/**
 * RFC 3339.
 */
saved_at: string,
/**
 * Set if this was meant to update that mission, but someone else had saved first. Both are kept.
 */
copy_of: number | null, };

/**
 * What a plan may not break.
 */
export type Limits = {
/**
 * Greatest height above the ground.
 */
ceiling_m: number,
/**
 * Least height above the ground, take-off and landing apart.
 */
clearance_m: number,
/**
 * Least distance from a no-fly zone or the fence.
 */
zone_margin_m: number,
/**
 * Least distance between airborne aircraft.
 */
separation_m: number,
/**
 * Share of a full battery left on landing.
 */
reserve_percent: number,
/**
 * The strongest wind to fly in.
 */
wind_m_s: number, };

/**
 * `worker_status.load_metrics`.
 */
export type LoadMetrics = {
/**
 * Of all the computer's cores.
 */
cpu_percent: number | null,
/**
 * Of the computer's memory.
 */
memory_percent: number | null,
/**
 * The aircraft's charge.
 */
battery_percent: number | null,
/**
 * On the card of the aircraft's camera, if it says.
 */
free_storage_mb: number | null, };

/**
 * One change of state.
 */
export type LogEntry = {
/**
 * Counts from 1 on each board, without gaps.
 */
id: number,
/**
 * RFC 3339, by the database's clock.
 */
at: string,
/**
 * What changed.
 */
kind: LogKind,
/**
 * The job, or the one concerned.
 */
job_id: number | null,
/**
 * The task, or the one concerned.
 */
task_id: number | null,
/**
 * The alert.
 */
alert_id: number | null,
/**
 * Who holds the task, or held it until now.
 */
worker_id: string | null,
/**
 * The state before; nothing for what is new.
 */
previous: string | null,
/**
 * A job's state, a task's status, or for an alert `raised` or `acknowledged`.
 */
state: string,
/**
 * The reason, or an alert's message.
 */
detail: string | null, };

/**
 * What a [`LogEntry`] is about.
 */
export type LogKind = "job" | "task" | "alert";

/**
 * The sorts of [`MapSource`].
 */
export type MapKind = "openstreetmap" | "server" | "file";

/**
 * A map that can be shown. Its address is left out, since that may hold a key.
 */
export type MapSource = {
/**
 * Names it in routes.
 */
id: string,
/**
 * Names it to people.
 */
name: string,
/**
 * The credit to show with it, as plain text.
 */
attribution: string,
/**
 * What sort it is.
 */
kind: MapKind,
/**
 * Its coarsest level.
 */
min_zoom: number,
/**
 * Its finest level.
 */
max_zoom: number,
/**
 * Whether its terms allow fetching ahead, and copying to another computer.
 */
may_store: boolean,
/**
 * West, south, east and north, if it does not cover the world.
 */
bounds: [number, number, number, number] | null, };

/**
 * Shapes, what each is for, and how they are to be flown.
 */
export type Mission = {
/**
 * Shown on the board.
 */
name: string,
/**
 * In the order drawn or read.
 */
features: Array<Feature>,
/**
 * Heights, speeds, fleet and limits.
 */
settings: Settings, };

/**
 * What a job asks of an aircraft beside flying.
 */
export type Needs = {
/**
 * Sensors that it must carry, such as `thermal`.
 */
sensors: Array<string>,
/**
 * The least number of cores of its worker's computer.
 */
min_cpu_cores: number,
/**
 * Degrees Celsius above which a thermal camera raises an alert.
 */
alarm_temp: number | null, };

/**
 * A map to add.
 */
export type NewMapSource = { "kind": "server",
/**
 * Names it to people.
 */
name: string,
/**
 * With `{z}`, `{x}`, and `{y}` or, for rows counted from the south, `{-y}`.
 */
url: string,
/**
 * The credit that its terms ask for.
 */
attribution: string,
/**
 * Its finest level.
 */
max_zoom: number,
/**
 * Whether it is drawn in China's shifted coordinates.
 */
gcj02: boolean,
/**
 * Whether its terms allow fetching ahead.
 */
may_store: boolean, } | { "kind": "tianditu",
/**
 * A key of the kind for servers.
 */
key: string, } | { "kind": "file",
/**
 * On the station's computer.
 */
path: string, };

/**
 * Circles around a place, with the camera on it.
 */
export type Orbit = {
/**
 * From the centre.
 */
radius_m: number,
/**
 * Laps at each height.
 */
turns: number,
/**
 * Above the ground at the centre, in the order flown. With none, the mission's altitude.
 */
heights_m: Array<number>,
/**
 * Where the camera aims, above the ground at the centre.
 */
target_height_m: number, };

/**
 * An operator's word to a worker.
 */
export type Order = "clear" | "hold" | "resume" | "return" | "land";

/**
 * An order for one worker, or for all that are flying.
 */
export type OrderRequest = {
/**
 * What to do.
 */
order: Order,
/**
 * Without one, all. A take-off is cleared for one worker only.
 */
worker_id: string | null, };

/**
 * Who an order went to.
 */
export type OrderSent = {
/**
 * Their ids.
 */
workers: Array<string>,
/**
 * Set if the board could not be reached, so that aircraft linked elsewhere do not have it.
 */
warning: string | null, };

/**
 * How a shape is flown.
 */
export type Pattern = { "kind": "waypoint" } | { "kind": "orbit" } & Orbit | { "kind": "scan" } & Scan | { "kind": "corridor" } & Corridor;

/**
 * What the work is for.
 */
export type Payload = { "kind": "none" } | { "kind": "photos",
/**
 * Distance between photos.
 */
every_m: number, } | { "kind": "survey" } & Survey | { "kind": "spray" } & Spray;

/**
 * A time of day, or a stretch of one.
 */
export type Period = {
/**
 * Such as `22:00`.
 */
start: string,
/**
 * One that is not after the start is on the next day.
 */
end?: string | null, };

/**
 * What a [`Worker`] is doing.
 */
export type Phase = "not_ready" | "idle" | "awaiting_battery" | "preparing" | "awaiting_airspace" | "awaiting_clearance" | "flying";

/**
 * How a mission is cut into tasks.
 */
export type PlanMode = "frame" | "dc";

/**
 * An area with holes. Rings run either way round and do not repeat their first vertex.
 */
export type Polygon = {
/**
 * The boundary.
 */
outer: Array<Vertex>,
/**
 * Parts left out.
 */
holes: Array<Array<Vertex>>, };

/**
 * A job, posted.
 */
export type Posted = {
/**
 * The new job, or the first of them.
 */
id: number,
/**
 * One for each time of a schedule that is not over.
 */
ids: Array<number>, };

/**
 * What is ready for use without a network.
 */
export type Prepared = {
/**
 * Map tiles on this computer.
 */
stored: number,
/**
 * Map tiles that could not be had, and one more if terrain is missing.
 */
missing: number,
/**
 * What is missing, and why.
 */
notes: Array<string>, };

/**
 * A plan for the map. If any problem is blocking there are no sorties.
 */
export type Preview = {
/**
 * In order of take-off.
 */
sorties: Array<SortiePreview>,
/**
 * From the first take-off to the last landing.
 */
duration_s: number,
/**
 * What blocks the plan, or should be known before launch.
 */
problems: Array<Problem>,
/**
 * The height, spacing, photo distance and flow that the mission's settings come to.
 */
figures: Figures | null, };

/**
 * A job's new priority.
 */
export type Priority = {
/**
 * Higher is claimed first; 0 is usual.
 */
priority: number, };

/**
 * One thing wrong with a mission or a flight.
 */
export type Problem = {
/**
 * Stable, in snake case, for programs.
 */
code: string,
/**
 * A sentence for people: the cause and, where there is one, the cure.
 */
message: string,
/**
 * Whether it stops the flight.
 */
severity: Severity,
/**
 * The place, if it has one.
 */
at: LatLon | null, };

/**
 * Something that only the user can say.
 */
export type Question = {
/**
 * The query parameter, or with hyphens the command-line option, that takes the answer.
 */
option: string,
/**
 * What is in doubt.
 */
message: string,
/**
 * The likely answers.
 */
choices: Array<Choice>,
/**
 * Whether other text is an answer too.
 */
open: boolean, };

/**
 * What came of reading a file.
 */
export type Reading = { "kind": "imported" } & Imported | { "kind": "question" } & Question;

/**
 * A cure that ARTEX can apply. None touches a mission.
 */
export type Repair = {
/**
 * Names it in a request.
 */
id: string,
/**
 * What it does, as a button would say it.
 */
label: string,
/**
 * Whether it affects another program, so that somebody must agree first.
 */
needs_consent: boolean, };

/**
 * What a shape is for.
 */
export type Role = { "kind": "work",
/**
 * How.
 */
pattern: Pattern, } | { "kind": "no_fly",
/**
 * How far it reaches beyond its shape, which makes a point a circle.
 */
radius_m: number, } | { "kind": "obstacle",
/**
 * Its top, above the ground.
 */
height_m: number,
/**
 * How far it reaches beyond its shape.
 */
radius_m: number, } | { "kind": "fence" } | { "kind": "launch_site" } | { "kind": "unused" };

/**
 * A mission from the library.
 */
export type SavedMission = {
/**
 * Which one it is.
 */
entry: LibraryEntry,
/**
 * What was saved.
 */
mission: Mission, };

/**
 * Parallel lines over an area.
 */
export type Scan = {
/**
 * The lines' bearing, clockwise from north. Without one the planner picks the quickest.
 */
direction_deg: number | null,
/**
 * Whether the area is flown again, at right angles.
 */
cross_hatch: boolean,
/**
 * How far each line runs on beyond the edge, with the payload off.
 */
overshoot_m: number,
/**
 * Without one, holes are skipped at survey height and are obstacles to low work.
 */
holes: Holes | null, };

/**
 * How to reach a server, as the connection screen asks for it.
 */
export type Server = {
/**
 * A name or an address.
 */
host: string,
/**
 * Usually 5432.
 */
port: number,
/**
 * An existing database, in which ARTEX keeps to the schema `artex`.
 */
database: string,
/**
 * A role that may create that schema, or owns it.
 */
user: string,
/**
 * Never sent back by the API; left out there, the stored one is kept.
 */
password: string | null,
/**
 * How the connection is protected.
 */
tls: Tls,
/**
 * A certificate authority to trust beside the system's, as PEM text.
 */
root_certificate: string | null, };

/**
 * One setting of the board.
 */
export type Setting = {
/**
 * Such as `planner.replan_interval`.
 */
key: string,
/**
 * As it was typed, such as `30s`.
 */
value: string,
/**
 * The value as a number; a duration's in seconds.
 */
number: number,
/**
 * The value until it is changed.
 */
default_value: string,
/**
 * The least that is allowed.
 */
least: string,
/**
 * The most that is allowed.
 */
most: string,
/**
 * What it does.
 */
about: string, };

/**
 * A setting's new value.
 */
export type SettingValue = {
/**
 * As text, such as `60s` or `50`.
 */
value: string, };

/**
 * Heights, speeds, fleet and limits.
 */
export type Settings = {
/**
 * Height of the work above the ground, where a vertex has none of its own.
 */
altitude_m: number,
/**
 * Ground speed, at work and in transit.
 */
speed_m_s: number,
/**
 * Distance between lines, where the payload does not set it.
 */
spacing_m: number,
/**
 * What the work is for.
 */
payload: Payload,
/**
 * What an aircraft must carry to take part.
 */
needs: Needs,
/**
 * False for work that must not be done twice: after a lost flight its remainder waits for the
 * worker's journal or an operator. Spraying is never repeated, whatever this says.
 */
repeatable: boolean,
/**
 * The aircraft that share the work.
 */
fleet: Array<AircraftGroup>,
/**
 * The wind to plan for.
 */
wind: Wind,
/**
 * What a plan may not break.
 */
limits: Limits,
/**
 * Where ground heights come from.
 */
ground: Ground, };

/**
 * Whether a [`Problem`] stops the flight.
 */
export type Severity = "blocking" | "warning";

/**
 * One sortie of a [`Preview`].
 */
export type SortiePreview = {
/**
 * From its pad and back, in mission time.
 */
track: Track,
/**
 * The ground under each point of the track, above sea level.
 */
ground_m: Array<number | null>,
/**
 * Ground distance, transit included.
 */
distance_m: number,
/**
 * The share of a full battery that it uses.
 */
battery_percent: number,
/**
 * How many photos it takes.
 */
photos: number,
/**
 * How much it sprays.
 */
litres: number, };

/**
 * What a spraying job must deliver.
 */
export type Spray = {
/**
 * The width wetted by one pass.
 */
swath_m: number,
/**
 * The dose.
 */
litres_per_ha: number,
/**
 * The strip left dry inside a field's edge and around its holes.
 */
buffer_m: number, };

/**
 * A mission to plan and post.
 */
export type Submission = {
/**
 * What to fly.
 */
mission: Mission,
/**
 * Who flies it.
 */
crew: Crew,
/**
 * How it is cut into tasks; `frame`, if left out.
 */
mode?: PlanMode,
/**
 * At once, if left out.
 */
when?: When,
/**
 * With these the job is conditional, and each of its times needs an end.
 */
conditions?: Conditions | null,
/**
 * Tasks of a job with a higher one are claimed first.
 */
priority?: number,
/**
 * Submitting the same again under this key posts nothing, and gives the same jobs.
 */
key?: string | null, };

/**
 * What a mapping job must deliver.
 */
export type Survey = {
/**
 * It points straight down, with its width across the path.
 */
camera: Camera,
/**
 * Between successive photos.
 */
front_overlap_percent: number,
/**
 * Between neighbouring lines.
 */
side_overlap_percent: number,
/**
 * The ground size of a pixel. If given, it sets the height in place of the mission's altitude.
 */
ground_resolution_cm: number | null, };

/**
 * A row of `task_queue`, without its payload.
 */
export type TaskRow = {
/**
 * Counts from 1 on each board.
 */
id: number,
/**
 * The job it belongs to.
 */
job_id: number,
/**
 * False for a rehearsal.
 */
live: boolean,
/**
 * The pattern of its work.
 */
task_type: TaskType,
/**
 * How far it has come.
 */
status: TaskStatus,
/**
 * The aircraft of the plan that it was meant for, such as `A1`.
 */
planned_for: string,
/**
 * Its place among that aircraft's sorties, from 1.
 */
sortie: number,
/**
 * The worker that holds it, or held it to the end.
 */
assigned_to: string | null,
/**
 * Whether that worker's launch is committed.
 */
launched: boolean,
/**
 * The length of its route; for a remainder, of what was left.
 */
route_m: number,
/**
 * How much of that has been flown.
 */
flown_m: number,
/**
 * The task whose unflown part this is.
 */
remainder_of: number | null,
/**
 * A remainder of work that must not be repeated, waiting for a journal or an operator.
 */
held: boolean,
/**
 * The unfinished tasks that it waits for.
 */
waits_for: Array<number>,
/**
 * Why it has not launched, such as `needs thermal; w1 has lidar, rgb`.
 */
waiting: string | null,
/**
 * What went wrong last.
 */
error_msg: string | null, };

/**
 * How far a task has come.
 */
export type TaskStatus = "pending" | "assigned" | "completed" | "failed" | "timeout" | "cancelled";

/**
 * The pattern of a task's work.
 */
export type TaskType = "waypoint" | "orbit" | "scan" | "corridor";

/**
 * An aircraft's last report.
 */
export type Telemetry = {
/**
 * Degrees north.
 */
lat: number,
/**
 * Degrees east.
 */
lon: number,
/**
 * Metres above the take-off point.
 */
above_home_m: number,
/**
 * Clockwise from north.
 */
heading_deg: number,
/**
 * Over the ground.
 */
speed_m_s: number,
/**
 * Unknown where the autopilot has no battery monitor.
 */
battery_percent: number | null,
/**
 * The autopilot's estimate, if it has one.
 */
wind_m_s: number | null,
/**
 * Whether its satellite receiver has a 3D fix.
 */
has_fix: boolean,
/**
 * In flight, the planned time until it lands.
 */
remaining_s: number | null,
/**
 * Whether the motors may turn.
 */
armed: boolean,
/**
 * What the autopilot is doing.
 */
mode: FlightMode,
/**
 * Whether the radio link has been silent for five seconds, which makes the rest stale.
 */
link_lost: boolean, };

/**
 * How a connection is protected.
 */
export type Tls = "verify" | "encrypt" | "off";

/**
 * One sortie's path, planned or flown, from the ground to the ground.
 */
export type Track = {
/**
 * Who flies it.
 */
aircraft: string,
/**
 * Counts that aircraft's sorties from 1.
 */
sortie: number,
/**
 * In order of time.
 */
points: Array<TrackPoint>, };

/**
 * One point of a [`Track`].
 */
export type TrackPoint = {
/**
 * Degrees north.
 */
lat: number,
/**
 * Degrees east.
 */
lon: number,
/**
 * Metres above sea level.
 */
msl_m: number,
/**
 * Mission time.
 */
time_s: number,
/**
 * Whether the payload is on for the leg that ends here.
 */
work: boolean, };

/**
 * A stretch of the path that one attempt really flew.
 */
export type Trail = {
/**
 * Identifies the flight.
 */
attempt: number,
/**
 * The task flown.
 */
task_id: number,
/**
 * Its job.
 */
job_id: number,
/**
 * Who flew it.
 */
worker_id: string,
/**
 * How many of the flight's points come before these.
 */
first: number,
/**
 * Whether it was entered in the air, from the chunk that the same worker flew before.
 */
continues?: boolean,
/**
 * In mission time, which starts at the job's first launch and runs at the simulator's speed.
 */
points: Array<TrackPoint>, };

/**
 * A corner of a shape.
 */
export type Vertex = {
/**
 * Degrees north.
 */
lat: number,
/**
 * Degrees east.
 */
lon: number,
/**
 * Without one, the vertex is flown at the mission's altitude.
 */
height?: Height,
/**
 * Only a route's vertices use it. Boxed, since a large file has millions of vertices without one.
 */
waypoint?: Waypoint, };

/**
 * How one vertex of a route is flown, where that differs from the mission's settings.
 */
export type Waypoint = {
/**
 * Ground speed on the leg that starts here.
 */
speed_m_s: number | null,
/**
 * Done here, in order.
 */
actions: Array<Action>, };

/**
 * A weather station's latest reading.
 */
export type Weather = {
/**
 * As it was posted.
 */
reading: WindReading,
/**
 * Whether it is too old to count.
 */
stale: boolean, };

/**
 * When a job flies.
 */
export type When = { "kind": "now" } | { "kind": "at",
/**
 * RFC 3339. Nothing launches before it; left out, it is now.
 */
start?: string | null,
/**
 * RFC 3339. The job expires if nothing has launched by then.
 */
end?: string | null, } | { "kind": "repeat",
/**
 * An IANA name, such as `Europe/Amsterdam`.
 */
zone: string,
/**
 * Each as `2027-03-01`.
 */
days: Array<string>,
/**
 * By that zone's clocks.
 */
periods: Array<Period>, };

/**
 * A steady wind.
 */
export type Wind = {
/**
 * At the height of the work.
 */
speed_m_s: number,
/**
 * Where it comes from, clockwise from north.
 */
from_deg: number, };

/**
 * What a weather station measured.
 */
export type WindReading = {
/**
 * The station's name. Its next reading replaces this one.
 */
source: string,
/**
 * Degrees north. A reading without a place counts for every pad.
 */
lat?: number | null,
/**
 * Degrees east.
 */
lon?: number | null,
/**
 * The mean.
 */
wind_m_s: number,
/**
 * The strongest gust, which limits apply to as well.
 */
gust_m_s?: number | null,
/**
 * RFC 3339; left out, now.
 */
measured_at?: string | null, };

/**
 * A worker and its aircraft.
 */
export type Worker = {
/**
 * Chosen by whoever started it.
 */
id: string,
/**
 * False only for ARTEX's own simulator; unknown until the aircraft has answered.
 */
live: boolean | null,
/**
 * For a rehearsal's own simulator, the aircraft of the plan that it stands for, such as `A1`.
 */
stands_for: string | null,
/**
 * Whether its lease has lapsed. The other fields are then its last word.
 */
lost: boolean,
/**
 * By the database's clock.
 */
last_heartbeat: string,
/**
 * What it is doing.
 */
phase: Phase,
/**
 * Why it waits, or what went wrong last.
 */
note: string | null,
/**
 * The task it holds.
 */
task_id: number | null,
/**
 * That task's job.
 */
job_id: number | null,
/**
 * For a launched task, the latest time at which the aircraft could still be in the air.
 */
airborne_until: string | null,
/**
 * The aircraft's last report.
 */
telemetry: Telemetry | null,
/**
 * What it says that it has, overridden by what operators have set.
 */
capabilities: Record<string, boolean | number>,
/**
 * How busy its computer is.
 */
load_metrics: LoadMetrics, };
