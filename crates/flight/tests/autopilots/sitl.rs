//! A real autopilot's firmware as a process, which sends to one port on loopback.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use artex_flight::{Firmware, State, Vehicle};
use artex_mission::{LatLon, LocalFrame};
use tempfile::TempDir;
use tokio::sync::{Mutex, MutexGuard};

pub const HOME: LatLon = LatLon { lat: 47.0, lon: 8.0 };
pub const LINK: &str = "udpin:127.0.0.1:14550";
/// Generous, since it only bounds how long a failing test takes.
pub const PATIENCE: Duration = Duration::from_secs(240);
const SPEEDUP: &str = "4";

/// A camera, a gimbal, a sprayer and a battery that lasts.
const ARDUPILOT_RIG: &str = "CAM1_TYPE 1\nSERVO9_FUNCTION 10\nMNT1_TYPE 1\nSERVO10_FUNCTION 7\nSPRAY_ENABLE 1\n\
                             SERVO11_FUNCTION 22\nBATT_CAPACITY 14000\n";
const PX4_RIG: &str = "TRIG_MODE 4\nMNT_MODE_IN 4\nMNT_MODE_OUT 0\nMNT_DO_STAB 1\nMNT_MIN_PITCH -90\nPWM_MAIN_FUNC5 301\nSIM_BAT_DRAIN 1600\n";

/// The firmware's ports are fixed.
static TURN: Mutex<()> = Mutex::const_new(());

/// A process that is killed when this is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Sitl {
    process: Option<Process>,
    command: Command,
    pub folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Sitl {
    /// `None` if its binary is not given. `parameters` has a name and a value on each line.
    pub async fn start(firmware: Firmware, parameters: &str) -> Option<Self> {
        let variable = if firmware == Firmware::Px4 { "ARTEX_TEST_PX4" } else { "ARTEX_TEST_ARDUCOPTER" };
        let binary = PathBuf::from(std::env::var_os(variable)?);
        let interfaces = std::fs::read_to_string("/proc/net/dev").unwrap();
        assert!(
            interfaces.lines().skip(2).all(|line| line.trim_start().starts_with("lo:")),
            "the autopilots listen on every address, so run this in a network namespace that has only loopback"
        );
        let (_turn, folder) = (TURN.lock().await, tempfile::tempdir().unwrap());
        let mut command = Command::new(&binary);
        let above = |levels: usize| binary.ancestors().nth(levels).unwrap();
        if firmware == Firmware::Px4 {
            command.arg("-d").arg(above(2).join("etc")).env("PX4_SIM_MODEL", "sihsim_quadx");
            command.envs([("PX4_HOME_LAT", "47"), ("PX4_HOME_LON", "8"), ("PX4_HOME_ALT", "400")]);
            let pairs = PX4_RIG.lines().chain(parameters.lines()).map(|line| line.split_once(' ').unwrap());
            command.envs(pairs.map(|(name, value)| (format!("PX4_PARAM_{name}"), value)));
            command.env("PX4_SIM_SPEED_FACTOR", SPEEDUP);
        } else {
            let stock = std::fs::read_to_string(above(4).join("Tools/autotest/default_params/copter.parm")).unwrap();
            std::fs::write(folder.path().join("rig.parm"), [&stock, "\n", ARDUPILOT_RIG, parameters].concat()).unwrap();
            command.args(["--model", "+", "--home", "47,8,400,0", "--defaults", "rig.parm", "--speedup", SPEEDUP]);
            command.args(["--serial0", "udpclient:127.0.0.1:14550"]);
        }
        let log = File::create(kept(folder.path(), &format!("{firmware}.log"))).unwrap();
        command.current_dir(folder.path()).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        let mut sitl = Self { process: None, command, folder, _turn };
        sitl.swap_battery();
        Some(sitl)
    }

    /// Cuts the power and boots again.
    pub fn swap_battery(&mut self) {
        self.process = None;
        self.process = Some(Process(self.command.spawn().unwrap()));
    }
}

/// A new file's place: in `ARTEX_TEST_KEEP` if that is set, or else in a folder that is about to go.
pub fn kept(otherwise: &Path, name: &str) -> PathBuf {
    let path = std::env::var_os("ARTEX_TEST_KEEP").map_or(otherwise.into(), PathBuf::from).join(name.to_lowercase());
    let _ = std::fs::remove_file(&path);
    path
}

pub fn place(east: f64, north: f64) -> LatLon {
    LocalFrame::new(HOME).to_lat_lon([east, north])
}

pub async fn until(vehicle: &Vehicle, what: &str, test: impl Fn(&State) -> bool) -> State {
    let mut states = vehicle.state();
    let found = tokio::time::timeout(PATIENCE, states.wait_for(|state| state.as_ref().is_some_and(&test))).await;
    let state =
        found.unwrap_or_else(|_| panic!("never {what}: {:?}", vehicle.state().borrow())).unwrap().clone().unwrap();
    println!("{:6.1} s: {what}", state.boot_s);
    state
}
