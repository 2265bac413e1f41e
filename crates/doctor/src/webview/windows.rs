//! What Windows' registry says of WebView2.

use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE};

use super::overridden;
use crate::Finding;

const RUNTIME: &str = r"Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}";
const LAYERS: &str = r"SOFTWARE\Microsoft\Windows NT\CurrentVersion\AppCompatFlags\Layers";
const POLICIES: &str = r"SOFTWARE\Policies\Microsoft\Edge\WebView2";
/// The oldest Chromium that the pages are built for.
const OLDEST_VERSION: u32 = 111;
const INSTALL: &str = "Install the WebView2 Runtime from https://developer.microsoft.com/microsoft-edge/webview2. \
                       Until then, `artex-cli serve` shows the same screens in a browser.";

pub(super) fn examine() -> Vec<Finding> {
    let mut findings: Vec<Finding> = runtime().into_iter().collect();
    for (program, _) in keys(LAYERS).flat_map(|key| Vec::from_iter(key.values().into_iter().flatten())) {
        if [r"\artex.exe", r"\msedgewebview2.exe"].iter().any(|name| program.to_lowercase().ends_with(name)) {
            let message = "A compatibility setting is on, and that can leave the window blank.";
            let remedy = "Clear every box under Properties, Compatibility for that program.";
            findings.push(Finding::warning("compatibility_flags", message, remedy).seen(program));
        }
    }
    for policy in keys(POLICIES).flat_map(|key| Vec::from_iter(key.keys().into_iter().flatten())) {
        findings.push(overridden(format!(r"the policy {POLICIES}\{policy}")));
    }
    findings
}

fn runtime() -> Option<Finding> {
    let places = [format!(r"SOFTWARE\WOW6432Node\{RUNTIME}"), format!(r"SOFTWARE\{RUNTIME}")];
    let versions = places.iter().flat_map(|path| keys(path)).filter_map(|key| key.get_string("pv").ok());
    match versions.filter_map(|version| version.split('.').next()?.parse().ok()).max().unwrap_or(0) {
        0 => Some(Finding::fault("webview_missing", "WebView2, which draws the window, is not installed.", INSTALL)),
        OLDEST_VERSION.. => None,
        version => {
            let finding = Finding::fault("webview_old", "WebView2, which draws the window, is too old.", INSTALL);
            Some(finding.seen(format!("version {version}; ARTEX needs {OLDEST_VERSION}")))
        }
    }
}

fn keys(path: &str) -> impl Iterator<Item = Key> {
    [LOCAL_MACHINE, CURRENT_USER].into_iter().filter_map(move |root| root.open(path).ok())
}
