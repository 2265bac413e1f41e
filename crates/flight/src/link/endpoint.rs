//! Where a link goes, as users type it.

use std::fmt;
use std::str::FromStr;

/// One end of a link. IPv6 hosts are written in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// `serial:PORT:BAUD`: a cable or a telemetry radio.
    Serial(String, u32),
    /// `udpin:HOST:PORT`: listen here, and answer the peer that sends.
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
    #[error("\"{0}\" is not a baud rate, such as 57600")]
    Baud(String),
    /// The last part of a network endpoint is not a port.
    #[error("\"{0}\" is not a port number from 1 to 65535")]
    Port(String),
}

impl FromStr for Endpoint {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        let (kind, rest) = text.trim().split_once(':').ok_or(EndpointError::Form)?;
        let (place, number) =
            rest.rsplit_once(':').filter(|(place, _)| !place.is_empty()).ok_or(EndpointError::Form)?;
        let baud = || number.parse().ok().filter(|&baud| baud > 0).ok_or_else(|| EndpointError::Baud(number.into()));
        let port = || number.parse().ok().filter(|&port| port > 0).ok_or_else(|| EndpointError::Port(number.into()));
        match kind {
            "serial" => Ok(Self::Serial(place.into(), baud()?)),
            "udpin" => Ok(Self::UdpIn(place.into(), port()?)),
            "udpout" => Ok(Self::UdpOut(place.into(), port()?)),
            "tcpout" => Ok(Self::TcpOut(place.into(), port()?)),
            _ => Err(EndpointError::Form),
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Serial(port, baud) => write!(f, "serial:{port}:{baud}"),
            Self::UdpIn(host, port) => write!(f, "udpin:{host}:{port}"),
            Self::UdpOut(host, port) => write!(f, "udpout:{host}:{port}"),
            Self::TcpOut(host, port) => write!(f, "tcpout:{host}:{port}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endpoints_print_as_they_were_typed() {
        for text in [
            "serial:COM3:57600",
            "serial:/dev/serial/by-path/pci-0000:00:14.0-usb-0:2:1.0:115200",
            "udpin:0.0.0.0:14550",
            "udpout:[::1]:14550",
            "tcpout:localhost:5760",
        ] {
            assert_eq!(text.parse::<Endpoint>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn mistakes_are_refused_with_the_cause() {
        for text in ["", "COM3", "serial:COM3", "udpin::14550", "udp:localhost:14550"] {
            assert_eq!(text.parse::<Endpoint>(), Err(EndpointError::Form));
        }
        assert_eq!("serial:COM3:0".parse::<Endpoint>(), Err(EndpointError::Baud("0".into())));
        assert_eq!("tcpout:localhost:70000".parse::<Endpoint>(), Err(EndpointError::Port("70000".into())));
    }
}
