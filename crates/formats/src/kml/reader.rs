//! KML's documents, folders and placemarks.

use artex_mission::Geometry;

use super::geometry::{is_shape, read_shapes};
use super::saved::Saved;
use crate::error::{Result, excerpt};
use crate::import::{Draft, Label};
use crate::xml::{Element, Xml};

/// Reads a document from its root, which some programs make a bare placemark or shape.
pub(crate) fn read(xml: &mut Xml, root: &Element, draft: &mut Draft) -> Result<()> {
    if !matches!(root.name.as_str(), "kml" | "document" | "folder" | "placemark") && !is_shape(&root.name) {
        return Err(xml.error(root, format!("this is not KML: its outermost element is {}", excerpt(&root.name))));
    }
    read_element(xml, root, true, draft)
}

/// `is_outermost` holds until a document or folder has been entered.
fn read_element(xml: &mut Xml, element: &Element, is_outermost: bool, draft: &mut Draft) -> Result<()> {
    let left_out = match element.name.as_str() {
        "placemark" => return read_placemark(xml, element, draft),
        "style" | "stylemap" | "schema" | "description" => return xml.skip(),
        "ovcoordtype" => return check_ovital_system(xml, element),
        "networklink" | "networklinkcontrol" => "A link to another file was not followed; open that file itself",
        "groundoverlay" | "screenoverlay" | "photooverlay" => "An image overlay was left out",
        "tour" => "A tour was left out",
        name if is_shape(name) => {
            let parts = read_shapes(xml, element, draft)?;
            return draft.push_parts(Label::default(), parts);
        }
        // Looking inside unknown elements too means that no placemark is missed.
        _ => return read_container(xml, element, is_outermost, draft),
    };
    draft.report.note(left_out);
    xml.skip()
}

fn read_container(xml: &mut Xml, element: &Element, is_outermost: bool, draft: &mut Draft) -> Result<()> {
    let (mut name, mut saved) = (String::new(), Saved::default());
    while let Some(child) = xml.child()? {
        match child.name.as_str() {
            "name" => name = xml.text()?,
            "extendeddata" => {
                if child.attribute("mis").is_some() {
                    draft.report.note(
                        "DJI Pilot's speeds, headings and actions were left out, and its heights were read as \
                         the KML states them; check what they are measured from",
                    );
                }
                read_data(xml, &mut saved, &mut Label::default(), draft)?;
                saved.restore_settings(draft).map_err(|error| xml.place(&child, error))?;
            }
            _ => read_element(xml, &child, is_outermost && element.name == "kml", draft)?,
        }
    }
    let names_the_mission = is_outermost && matches!(element.name.as_str(), "document" | "folder");
    if saved.gave_settings() || (names_the_mission && !draft.saved_by_artex && draft.mission.name.is_empty()) {
        draft.mission.name = saved.restore_name(name);
    }
    Ok(())
}

fn read_placemark(xml: &mut Xml, element: &Element, draft: &mut Draft) -> Result<()> {
    let (mut label, mut attributes, mut saved) = (Label::default(), Label::default(), Saved::default());
    let mut parts: Vec<Geometry> = Vec::new();
    while let Some(child) = xml.child()? {
        match child.name.as_str() {
            "name" => label.name = xml.text()?,
            "description" => label.notes = xml.text()?,
            "extendeddata" => read_data(xml, &mut saved, &mut attributes, draft)?,
            "ovcoordtype" => check_ovital_system(xml, &child)?,
            "visibility" => {
                if matches!(xml.text()?.as_str(), "0" | "false") {
                    draft.report.note("A shape that the file hides was read like the others");
                }
            }
            "placemark" => return Err(xml.error(&child, "a placemark cannot stand inside another")),
            name if is_shape(name) => parts.append(&mut read_shapes(xml, &child, draft)?),
            _ => xml.skip()?,
        }
    }
    let mut label = saved.restore_label(label);
    if attributes.name != label.name {
        label.add("name", &attributes.name);
    }
    label.add("", &attributes.notes);
    saved.restore_feature(label, parts, draft).map_err(|error| xml.place(element, error))
}

/// Sorts extended data into ARTEX's own and other programs' attributes.
fn read_data(xml: &mut Xml, saved: &mut Saved, attributes: &mut Label, draft: &mut Draft) -> Result<()> {
    while let Some(child) = xml.child()? {
        let value = match child.name.as_str() {
            "schemadata" => {
                read_data(xml, saved, attributes, draft)?;
                continue;
            }
            "data" => xml.child_text("value")?,
            _ => xml.text()?,
        };
        let key = child.attribute("name").unwrap_or(child.name.as_str().into());
        if !saved.take(&key, &value, &mut draft.report).map_err(|error| xml.place(&child, error))? {
            attributes.add(&key, &value);
        }
    }
    Ok(())
}

/// Ovital can export in the shifted systems of Chinese maps, and says so only here.
fn check_ovital_system(xml: &mut Xml, element: &Element) -> Result<()> {
    let system = xml.text()?;
    match system.replace(['-', '_', ' '], "").to_ascii_uppercase().as_str() {
        "" | "CGCS2000" | "WGS84" => Ok(()),
        _ => Err(xml.error(
            element,
            format!(
                "its positions are in {}, which can be hundreds of metres from what GPS gives; \
                 export it from Ovital in CGCS2000 or WGS 84",
                excerpt(&system)
            ),
        )),
    }
}
