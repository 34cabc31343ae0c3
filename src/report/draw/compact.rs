//! Shortens a drawing's SVG for a page, without changing how it looks.

use itertools::Itertools;

/// Joins each run of strokes that have the same style into one path, and drops a default attribute.
/// plotters writes an element on each line, and one for every dash of a dashed curve.
pub fn compact(svg: &str) -> String {
    let mut compacted = String::new();
    let elements = svg.lines().map(|line| (line, Stroke::parse(line)));
    for (style, run) in &elements.chunk_by(|(_, stroke)| stroke.as_ref().map(|one| one.style)) {
        let Some(style) = style else {
            for (line, _) in run {
                compacted += &without_default_opacity(line);
                compacted.push('\n');
            }
            continue;
        };
        let path: String = run.filter_map(|(_, stroke)| Some(stroke?.path)).collect();
        let element = format!("<path fill=\"none\" {style} d=\"{path}\"/>\n");
        compacted += &without_default_opacity(&element);
    }
    compacted
}

/// Text is escaped, so only an element's line starts with `<`.
fn without_default_opacity(line: &str) -> String {
    if line.starts_with('<') {
        line.replacen(" opacity=\"1\"", "", 1)
    } else {
        line.to_owned()
    }
}

/// A `polyline` or a `line`.
struct Stroke<'a> {
    /// The attributes for opacity, colour and width.
    style: &'a str,
    /// The same points as the data of a path.
    path: String,
}

impl<'a> Stroke<'a> {
    fn parse(element: &'a str) -> Option<Self> {
        if let Some(attributes) = element.strip_prefix("<polyline fill=\"none\" ") {
            let (style, points) = attributes.strip_suffix("\"/>")?.split_once(" points=\"")?;
            let points = points.trim_end();
            let path = format!("M{points}");
            return (!points.is_empty()).then_some(Self { style, path });
        }
        let (style, ends) = element.strip_prefix("<line ")?.split_once(" x1=")?;
        let (x1, y1, x2, y2) = ends.split('"').skip(1).step_by(2).collect_tuple()?;
        let path = format!("M{x1},{y1} {x2},{y2}");
        Some(Self { style, path })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn strokes_of_one_style_become_one_path_and_text_is_untouched() {
        let svg = r#"<polyline fill="none" opacity="1" stroke="red" points="1,2 3,4 "/>
<line opacity="1" stroke="red" x1="5" y1="6" x2="7" y2="8"/>
<line opacity="0.5" stroke="red" x1="1" y1="1" x2="2" y2="2"/>
<text opacity="1">
a opacity="1"
</text>"#;
        let compacted = r#"<path fill="none" stroke="red" d="M1,2 3,4M5,6 7,8"/>
<path fill="none" opacity="0.5" stroke="red" d="M1,1 2,2"/>
<text>
a opacity="1"
</text>
"#;
        assert_eq!(super::compact(svg), compacted);
    }
}
