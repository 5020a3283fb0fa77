//! Reads a settings file as people save it.

use std::path::Path;

use super::Settings;
use crate::error::{Error, Result, ensure};
use crate::limits;

pub(super) fn read(path: &Path) -> Result<Settings> {
    let mut settings = parse(&decode(&limits::read_file(path)?)?)?;
    for file in settings.paths_mut() {
        *file = path.with_file_name("").join(file.to_string_lossy().replace('\\', "/"));
    }
    Ok(settings)
}

/// UTF-8, or the UTF-16 that Windows PowerShell writes.
fn decode(bytes: &[u8]) -> Result<String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok(),
    };
    text.ok_or_else(|| Error::new("is not Unicode text").help("save it as UTF-8"))
}

pub(super) fn parse(text: &str) -> Result<Settings> {
    let text = text.trim_start_matches('\u{feff}');
    ensure!(
        text.trim_start().starts_with('{'),
        "settings must be one JSON object, such as {{\"fps\": 30}}"
    );
    let settings: Settings = serde_json::from_str(text).map_err(explain)?;
    settings.check_values()?;
    Ok(settings)
}

/// serde reports an unknown name, and then each known one, between backticks.
fn explain(cause: serde_json::Error) -> Error {
    let message = cause.to_string();
    let what = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let Some((_, what)) = what else {
        return Error::new(message)
            .help("settings are strict JSON; docs/settings.md lists the keys");
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next().unwrap_or_default();
    let near = nearest(unknown, quoted, 1);
    Error::new(format_args!("unknown {what} {unknown:?} at line {}", cause.line()))
        .help(format_args!("the nearest known {what} is {near}"))
}

/// Lists, in quotes, up to `count` of the names that are most like `wanted`.
pub(crate) fn nearest<'a>(
    wanted: &str,
    names: impl IntoIterator<Item = &'a str>,
    count: usize,
) -> String {
    let fold = |name: &str| {
        name.chars()
            .take(200)
            .filter(|c| !matches!(c, '*' | '?'))
            .collect::<String>()
            .to_lowercase()
    };
    let wanted = fold(wanted);
    let likeness = |name: &str| {
        strsim::jaro_winkler(&wanted, name) + f64::from(u8::from(name.contains(&wanted)))
    };
    let mut scored: Vec<(f64, &str)> =
        names.into_iter().map(|name| (likeness(&fold(name)), name)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup_by_key(|(_, name)| *name);
    scored.iter().take(count).map(|(_, name)| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}
