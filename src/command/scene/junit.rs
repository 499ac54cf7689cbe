//! Test reports as JUnit XML.

use std::io::{self, Write};

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Report, Verdict};
use crate::text::printable;

pub fn write_junit(file: impl Write, reports: &[Report]) -> io::Result<()> {
    let count = |name| reports.iter().filter(|report| report.verdict.name() == name).count().to_string();
    let seconds: f64 = reports.iter().map(|report| report.duration.as_secs_f64()).sum();
    let totals = [
        ("name", "halfblock".to_owned()),
        ("tests", reports.len().to_string()),
        ("failures", count("failed")),
        ("errors", count("error")),
        ("skipped", count("unsupported")),
        ("time", format!("{seconds:.3}")),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));
    let mut xml = Writer::new_with_indent(file, b' '.into(), 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals());
        suite.write_inner_content(|xml| reports.iter().try_for_each(|report| write_case(xml, report))).map(drop)
    })?;
    let mut file = xml.into_inner();
    writeln!(file)?;
    file.flush()
}

fn write_case<W: Write>(xml: &mut Writer<W>, report: &Report) -> io::Result<()> {
    let path = &report.path;
    let attributes = [
        ("name", allowed(&path.file_stem().unwrap_or_default().to_string_lossy())),
        ("classname", allowed(&path.parent().unwrap_or(path).to_string_lossy())),
        ("file", allowed(&path.to_string_lossy())),
        ("time", format!("{:.3}", report.duration.as_secs_f64())),
    ];
    let case =
        xml.create_element("testcase").with_attributes(attributes.iter().map(|(key, value)| (*key, value.as_str())));
    let (element, message, details) = match &report.verdict {
        Verdict::Passed(_) => return case.write_empty().map(drop),
        Verdict::Failed(failure) => ("failure", failure.place.message().to_owned(), failure.to_string()),
        Verdict::Unsupported(reason) => ("skipped", format!("unsupported: {reason}"), String::new()),
        Verdict::Broken(error) => ("error", error.summary(), error.to_string()),
    };
    let write = |xml: &mut Writer<W>| {
        let element = xml.create_element(element).with_attribute(("message", allowed(&message).as_str()));
        element.write_text_content(BytesText::new(&details.lines().map(allowed).join("\n"))).map(drop)
    };
    case.write_inner_content(write).map(drop)
}

/// XML has no way to write control codes or these two non-characters.
fn allowed(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
