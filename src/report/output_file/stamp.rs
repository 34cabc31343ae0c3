//! The stamp that shows a file to be ours and unedited: a checksum of the rest of the file, in a
//! place that the file's format keeps for comments.

use xxhash_rust::xxh3::xxh3_64;

/// The text that precedes the checksum in every stamp.
const LABEL: &str = "ludometer:checksum ";
/// The length of the chunk that ends every PNG.
const PNG_END_BYTES: usize = 12;

/// Returns `content` with its stamp added. `extension` names the format.
pub fn add(content: &[u8], extension: &str) -> Vec<u8> {
    let (before, after) = content.split_at(insertion_point(content, extension));
    [before, &stamp(xxh3_64(content), extension), after].concat()
}

/// Whether `file` has a stamp, intact or not.
pub fn is_present(file: &[u8]) -> bool {
    find_last(file, LABEL).is_some()
}

/// Whether `file` is exactly what [`add`] gave for some content.
pub fn is_intact(file: &[u8], extension: &str) -> bool {
    let sample = stamp(0, extension);
    let offset = find_last(&sample, LABEL).expect("every stamp has the label");
    let Some(start) = find_last(file, LABEL).and_then(|label| label.checked_sub(offset)) else {
        return false;
    };
    let Some(after) = file.get(start + sample.len()..) else {
        return false;
    };
    add(&[&file[..start], after].concat(), extension) == file
}

/// The offset in `content` at which the stamp goes.
fn insertion_point(content: &[u8], extension: &str) -> usize {
    let first_line_end = || content.iter().position(|&byte| byte == b'\n');
    let offset = match extension {
        "svg" => find_last(content, "</svg>"),
        "html" => find_last(content, "</body>"),
        // No object lies beyond this, so the PDF's table of offsets stays right.
        "pdf" => find_last(content, "startxref"),
        "png" => content.len().checked_sub(PNG_END_BYTES),
        // The stamp goes among the first game's properties or tags.
        "sgf" | "pdn" => first_line_end(),
        _ => None,
    };
    offset.unwrap_or(content.len())
}

fn stamp(checksum: u64, extension: &str) -> Vec<u8> {
    let text = format!("{LABEL}{checksum:016x}");
    match extension {
        "svg" | "html" => format!("<!-- {text} -->").into_bytes(),
        "pdf" => format!("% {text}\n").into_bytes(),
        "png" => png_text_chunk("Software", &text),
        "sgf" => format!("AP[{text}]").into_bytes(),
        "pdn" => format!("\n[Generator \"{text}\"]").into_bytes(),
        _ => format!("# {text}\n").into_bytes(),
    }
}

fn png_text_chunk(keyword: &str, text: &str) -> Vec<u8> {
    let data = format!("{keyword}\0{text}");
    let body = [b"tEXt", data.as_bytes()].concat();
    [
        &(data.len() as u32).to_be_bytes()[..],
        &body,
        &crc32fast::hash(&body).to_be_bytes(),
    ]
    .concat()
}

fn find_last(bytes: &[u8], text: &str) -> Option<usize> {
    bytes
        .windows(text.len())
        .rposition(|window| window == text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::render::Format;

    const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"></svg>"#;

    #[test]
    fn a_change_to_any_byte_breaks_the_stamp() {
        for extension in ["svg", "html", "pdf", "png", "sgf", "pdn", "toml"] {
            let content = b"first line\nstartxref </svg></body>\n";
            let stamped = add(content, extension);
            assert!(is_intact(&stamped, extension) && !is_intact(content, extension));
            for index in 0..stamped.len() {
                let mut edited = stamped.clone();
                edited[index] ^= 1;
                assert!(!is_intact(&edited, extension), "{extension}, byte {index}");
                assert!(
                    !is_intact(&stamped[..index], extension),
                    "{extension}, {index} bytes"
                );
            }
        }
    }

    #[test]
    fn a_png_decoder_reads_the_stamp_as_metadata() {
        let stamped = add(&Format::Png.convert(SVG).unwrap(), "png");
        let mut reader = png::Decoder::new(std::io::Cursor::new(stamped))
            .read_info()
            .unwrap();
        reader.finish().unwrap();
        assert!(
            reader.info().uncompressed_latin1_text[0]
                .text
                .starts_with(LABEL)
        );
    }
}
