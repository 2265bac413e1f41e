//! How long a large KML takes to open, beside GDAL's `ogrinfo` on the same file.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use artex_formats::{Answers, read_file};

const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("fields.kml");
    println!("Fields of 40 corners, read from the disk and measured; best of {RUNS} runs");
    println!("{:>8} {:>8} {:>10} {:>8} {:>10} {:>8}", "size", "fields", "ARTEX", "per MB", "ogrinfo", "ratio");
    for megabytes in [5, 20, 50, 200] {
        let (kml, fields) = fields(megabytes * 1_000_000)?;
        std::fs::write(&path, kml)?;
        let open = || read_file(&path, &Answers::default()).is_ok_and(|import| import.summary().polygons == fields);
        let own_s = best_s(open).ok_or("the file was not read whole")?;
        print!("{megabytes:>5} MB {fields:>8} {own_s:>8.3} s {:>5.1} ms", own_s * 1e3 / megabytes as f64);
        match (megabytes <= 50).then(|| best_s(|| ogrinfo(&path))).flatten() {
            Some(peer_s) => println!(" {peer_s:>8.3} s {:>7.1}x", peer_s / own_s),
            None => println!(" {:>10}", "not run"),
        }
    }
    Ok(())
}

/// The shortest time, or `None` if a run fails.
fn best_s(run: impl Fn() -> bool) -> Option<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |best_s, _| {
        let start = Instant::now();
        run().then(|| best_s.min(start.elapsed().as_secs_f64()))
    })
}

/// Counts the features and finds their bounds, without printing them.
fn ogrinfo(path: &Path) -> bool {
    let status = Command::new("ogrinfo").args(["-ro", "-al", "-so"]).arg(path).stdout(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}

/// A document of at least this size, and the number of its fields.
fn fields(bytes: usize) -> Result<(String, usize), std::fmt::Error> {
    let mut kml = "<?xml version=\"1.0\"?>\n<kml xmlns=\"http://www.opengis.net/kml/2.2\"><Document>\n".to_owned();
    let mut count = 0;
    while kml.len() < bytes {
        let (lon, lat) = (8.0 + (count % 400) as f64 * 0.005, 47.0 + (count / 400) as f64 * 0.005);
        write!(kml, "<Placemark><name>Field {count}</name><Polygon><outerBoundaryIs><LinearRing><coordinates>")?;
        for corner in 0..=40 {
            let (east, north) = (f64::from(corner % 40) * 9.0).to_radians().sin_cos();
            write!(kml, "{:.8},{:.8},0 ", lon + east * 0.002, lat + north * 0.002)?;
        }
        kml.push_str("</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>\n");
        count += 1;
    }
    Ok((kml + "</Document></kml>\n", count))
}
