//! Where a link goes and how, as users type it.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// Stands for a serial port or a baud rate that is to be found.
const AUTO: &str = "auto";

/// A transport, followed by any options as `,name=value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    /// What carries the bytes.
    pub transport: Transport,
    /// `system=N`: hear only the aircraft with this system id.
    pub system: Option<u8>,
    /// `key=FILE`: sign with the key in this file, and hear only what is signed with it.
    pub key_file: Option<PathBuf>,
    /// `tlog=FILE`: add everything on the link to this log.
    pub tlog: Option<PathBuf>,
    /// `forward=HOST:PORT`: ground stations that may watch, over UDP.
    pub forward: Vec<(String, u16)>,
    /// `share=HOST:PORT`: workers or ground stations that may command too, over UDP.
    pub share: Vec<(String, u16)>,
}

/// One end of a link. IPv6 hosts are written in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transport {
    /// `serial:PORT:BAUD`: a cable or a telemetry radio. Either part is found if it is `auto`.
    Serial(Option<String>, Option<u32>),
    /// `udpin:HOST:PORT`: listen here, and answer those who send.
    UdpIn(String, u16),
    /// `udpout:HOST:PORT`: send there, and hear its answers.
    UdpOut(String, u16),
    /// `tcpout:HOST:PORT`: connect there.
    TcpOut(String, u16),
}

/// Why a text is not an [`Endpoint`].
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum EndpointError {
    /// The kind is unknown or a part is missing.
    #[error("expected serial:PORT:BAUD, udpin:HOST:PORT, udpout:HOST:PORT or tcpout:HOST:PORT")]
    Form,
    /// The last part of a serial endpoint is not a positive number.
    #[error("\"{0}\" is not a baud rate, such as 57600 or auto")]
    Baud(String),
    /// The last part of a network endpoint is not a port.
    #[error("\"{0}\" is not a port number from 1 to 65535")]
    Port(String),
    /// The `system` option is out of range.
    #[error("\"{0}\" is not a system id from 1 to 254")]
    System(String),
    /// An option is unknown, empty or given twice.
    #[error("the options are system=N, key=FILE and tlog=FILE, once each, forward=HOST:PORT and share=HOST:PORT")]
    Option,
}

impl From<Transport> for Endpoint {
    fn from(transport: Transport) -> Self {
        Self { transport, system: None, key_file: None, tlog: None, forward: Vec::new(), share: Vec::new() }
    }
}

impl FromStr for Endpoint {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        let mut parts = text.split(',').map(str::trim);
        let mut endpoint = Self::from(parts.next().unwrap_or_default().parse::<Transport>()?);
        for option in parts {
            match option.split_once('=').filter(|(_, value)| !value.is_empty()) {
                Some(("system", id)) if endpoint.system.is_none() => {
                    let system = id.parse().ok().filter(|id| (1..=254).contains(id));
                    endpoint.system = Some(system.ok_or_else(|| EndpointError::System(id.into()))?);
                }
                Some(("key", file)) if endpoint.key_file.is_none() => endpoint.key_file = Some(file.into()),
                Some(("tlog", file)) if endpoint.tlog.is_none() => endpoint.tlog = Some(file.into()),
                Some(("forward", place)) => endpoint.forward.push(host_and_port(place, EndpointError::Option)?),
                Some(("share", place)) => endpoint.share.push(host_and_port(place, EndpointError::Option)?),
                _ => return Err(EndpointError::Option),
            }
        }
        Ok(endpoint)
    }
}

impl FromStr for Transport {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        let (kind, rest) = text.split_once(':').ok_or(EndpointError::Form)?;
        let network = match kind {
            "udpin" => Self::UdpIn,
            "udpout" => Self::UdpOut,
            "tcpout" => Self::TcpOut,
            "serial" if !rest.is_empty() && !rest.starts_with(':') => {
                let (port, baud) = rest.rsplit_once(':').unwrap_or((rest, AUTO));
                let number = || baud.parse().ok().filter(|&baud| baud > 0).ok_or(EndpointError::Baud(baud.into()));
                return Ok(Self::Serial((port != AUTO).then(|| port.into()), (baud != AUTO).then(number).transpose()?));
            }
            _ => return Err(EndpointError::Form),
        };
        host_and_port(rest, EndpointError::Form).map(|(host, port)| network(host, port))
    }
}

fn host_and_port(text: &str, malformed: EndpointError) -> Result<(String, u16), EndpointError> {
    let (host, port) = text.rsplit_once(':').filter(|(host, _)| !host.is_empty()).ok_or(malformed)?;
    Ok((host.into(), port.parse().ok().filter(|&port| port > 0).ok_or_else(|| EndpointError::Port(port.into()))?))
}

impl fmt::Display for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Serial(port, baud) => {
                let baud = baud.map_or(AUTO.into(), |baud| baud.to_string());
                write!(f, "serial:{}:{baud}", port.as_deref().unwrap_or(AUTO))
            }
            Self::UdpIn(host, port) => write!(f, "udpin:{host}:{port}"),
            Self::UdpOut(host, port) => write!(f, "udpout:{host}:{port}"),
            Self::TcpOut(host, port) => write!(f, "tcpout:{host}:{port}"),
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.transport)?;
        self.system.iter().try_for_each(|system| write!(f, ",system={system}"))?;
        self.key_file.iter().try_for_each(|file| write!(f, ",key={}", file.display()))?;
        self.tlog.iter().try_for_each(|file| write!(f, ",tlog={}", file.display()))?;
        self.forward.iter().try_for_each(|(host, port)| write!(f, ",forward={host}:{port}"))?;
        self.share.iter().try_for_each(|(host, port)| write!(f, ",share={host}:{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endpoints_print_as_they_were_typed() {
        for text in [
            "serial:COM3:57600",
            "serial:auto:auto",
            "serial:/dev/serial/by-path/pci-0000:00:14.0-usb-0:2:1.0:115200",
            "udpin:127.0.0.1:14550",
            "udpout:[::1]:14550",
            r"tcpout:localhost:5760,system=2,key=C:\a b\key,tlog=a.tlog,forward=[::1]:1,share=localhost:2",
        ] {
            assert_eq!(text.parse::<Endpoint>().unwrap().to_string(), text);
        }
        assert_eq!("serial:COM3".parse(), Ok(Transport::Serial(Some("COM3".into()), None)));
    }

    #[test]
    fn mistakes_are_refused_with_the_cause() {
        let error = |text: &str| text.parse::<Endpoint>().unwrap_err();
        for text in ["", "COM3", "serial:", "udpin::14550", "udp:localhost:14550"] {
            assert_eq!(error(text), EndpointError::Form);
        }
        for option in ["", "key=", "speed=1", "system=1,system=2", "forward=14550"] {
            assert_eq!(error(&format!("serial:COM3,{option}")), EndpointError::Option);
        }
        assert_eq!(error("serial:COM3:0"), EndpointError::Baud("0".into()));
        assert_eq!(error("serial:COM3,system=255"), EndpointError::System("255".into()));
        assert_eq!(error("tcpout:localhost:70000"), EndpointError::Port("70000".into()));
    }
}
