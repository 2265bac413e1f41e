//! Serial ports: which there are, what is plugged into them, and at what rate it speaks.

use std::io;
use std::time::Duration;

use serde::Serialize;
use tokio::io::AsyncReadExt;
use tokio_serial::{SerialPort as _, SerialPortBuilderExt, SerialPortInfo, SerialPortType, SerialStream, UsbPortInfo};
use ts_rs::TS;

use super::framer::Framer;
use super::{CHUNK_BYTES, Pipe, stream};

/// The rates of telemetry radios and flight controllers, commonest first.
const BAUD_RATES: [u32; 8] = [57_600, 115_200, 921_600, 460_800, 230_400, 38_400, 19_200, 9600];
/// A little over the time between two heartbeats.
const LISTEN: Duration = Duration::from_millis(1200);

/// The USB vendor ids of 3DR, CubePilot, Holybro, CUAV, the Dronecode Foundation and Auterion.
const CONTROLLER_VENDORS: [u16; 6] = [0x26ac, 0x2dae, 0x3162, 0x3163, 0x3643, 0x3185];
/// ArduPilot's ids under a vendor id that many projects share.
const ARDUPILOT_IDS: [(u16, u16); 2] = [(0x1209, 0x5740), (0x1209, 0x5741)];
/// The FTDI and Silicon Labs bridges in SiK and RFD radios.
const RADIO_IDS: [(u16, u16); 3] = [(0x0403, 0x6001), (0x0403, 0x6015), (0x10c4, 0xea60)];

/// A serial port of this computer.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SerialPort {
    /// What goes after `serial:`, such as `COM3`.
    pub name: String,
    /// What the device calls itself; empty if it does not say.
    pub product: String,
    /// What it seems to be.
    pub device: SerialDevice,
}

/// What is on a serial port, judging by its USB ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SerialDevice {
    /// A telemetry radio, or another device with the same USB bridge.
    Radio,
    /// A flight controller on a cable.
    FlightController,
    /// Anything else.
    Other,
}

/// The serial ports, with radios and flight controllers first. None of them is opened.
pub fn serial_ports() -> io::Result<Vec<SerialPort>> {
    let mut ports: Vec<_> = tokio_serial::available_ports()?.into_iter().map(describe).collect();
    ports.sort_by(|a, b| (a.device, &a.name).cmp(&(b.device, &b.name)));
    Ok(ports)
}

fn describe(port: SerialPortInfo) -> SerialPort {
    let (product, device) = match port.port_type {
        SerialPortType::UsbPort(UsbPortInfo { vid, pid, product, .. }) => (product, recognise(vid, pid)),
        _ => (None, SerialDevice::Other),
    };
    SerialPort { name: port.port_name, product: product.unwrap_or_default(), device }
}

fn recognise(vendor: u16, product: u16) -> SerialDevice {
    if CONTROLLER_VENDORS.contains(&vendor) || ARDUPILOT_IDS.contains(&(vendor, product)) {
        SerialDevice::FlightController
    } else if RADIO_IDS.contains(&(vendor, product)) {
        SerialDevice::Radio
    } else {
        SerialDevice::Other
    }
}

/// The one recognised port. With several, guessing could pick the wrong aircraft.
fn only_port(ports: &[SerialPort]) -> io::Result<String> {
    let known = ports.iter().filter(|port| port.device != SerialDevice::Other);
    match known.map(|port| port.name.as_str()).collect::<Vec<_>>()[..] {
        [only] => Ok(only.into()),
        [] => Err(io::Error::new(io::ErrorKind::NotFound, "no radio or flight controller is plugged in")),
        ref several => Err(io::Error::other(format!("name one of these ports: {}", several.join(", ")))),
    }
}

pub(super) async fn open(port: Option<String>, baud: Option<u32>, pipe: Pipe) -> io::Result<()> {
    let port = port.map_or_else(|| only_port(&serial_ports()?), Ok)?;
    // Some USB flight controllers send nothing until DTR is raised.
    let settings = tokio_serial::new(port, BAUD_RATES[0]).dtr_on_open(true);
    let baud = match baud {
        Some(baud) => baud,
        None => find_baud(settings.clone().open_native_async()?).await?,
    };
    let settings = settings.baud_rate(baud);
    stream::keep_connected(move || std::future::ready(settings.clone().open_native_async().map_err(Into::into)), pipe)
        .await
}

/// Only listens, since bytes at a wrong rate could mean anything to the device.
async fn find_baud(mut port: SerialStream) -> io::Result<u32> {
    for baud in BAUD_RATES {
        port.set_baud_rate(baud)?;
        port.clear(tokio_serial::ClearBuffer::Input)?;
        if let Ok(heard) = tokio::time::timeout(LISTEN, hear_frame(&mut port)).await {
            return heard.map(|()| baud);
        }
    }
    Err(io::Error::new(io::ErrorKind::TimedOut, "no MAVLink was heard at any rate; switch the aircraft on"))
}

async fn hear_frame(port: &mut SerialStream) -> io::Result<()> {
    let (mut framer, mut buffer, mut heard) = (Framer::default(), [0; CHUNK_BYTES], false);
    while !heard {
        match port.read(&mut buffer).await? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            length => framer.push(&buffer[..length], |frame| heard |= frame.message().is_some()),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_is_chosen_only_when_exactly_one_is_recognised() {
        let [mouse, radio, cube] = [("COM1", 0x046d, 1), ("COM3", 0x0403, 0x6015), ("COM7", 0x2dae, 0x1016)]
            .map(|(name, vid, pid)| SerialPort { name: name.into(), product: "".into(), device: recognise(vid, pid) });
        assert_eq!((radio.device, cube.device), (SerialDevice::Radio, SerialDevice::FlightController));
        let ports = [mouse, radio, cube];
        assert_eq!(only_port(&ports[..1]).unwrap_err().kind(), io::ErrorKind::NotFound);
        assert_eq!(only_port(&ports[..2]).unwrap(), "COM3");
        assert!(only_port(&ports).unwrap_err().to_string().ends_with("COM3, COM7"));
    }
}
