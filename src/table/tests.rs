//! Files as people save them give the right values, or an error that names the cause.

use super::*;
use crate::random::Stream;

fn read(text: &str) -> Result<Vec<(f64, f64)>> {
    let table = CsvTable::parse(text, &["n", "wall time"])?;
    table.rows().map(|row| Ok((row.number("n")?, row.number("wall time")?))).collect()
}

fn refusal(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_numbers() {
    let files = [
        "n,wall time\n1000,0.5\n2000,1.25\n",
        "\u{feff}n,wall time\r\n1000,0.5\r\n2000,1.25",
        "n,wall time\r1000,0.5\r2000,1.25\r",
        " N , Wall  Time \n 1000 , 0.5\n\n   \n,\n2000.0,125e-2\n",
        "My timings, take two\n\nsep=;\nnote;wall time;n;\na, b;0.5;1000;\n;1.25;2000;\n",
        "n\twall time\n1000\t0.5\tslow\n2000\t1.25\n",
        "\"n\", \"wall time\"\n\"1,000\",\"0.5\"\n\"2,000\", \"1.250\"\n",
        "n;wall time\n1.000;0,5\n2.000;1,250\n",
        "n,wall time\n1.000,\"0,5\"\n2.000,\"1,25\"\n",
        "n;wall time\n1\u{a0}000;0,5\n2\u{a0}000;1,25\n",
        "n,wall time\n1000,0.5\nn,wall time\n2000,1.25\n",
        "N,n,wall time\n1,1000,0.5\n2,2000,1.25\n",
    ];
    for file in files {
        assert_eq!(read(file).unwrap(), [(1000.0, 0.5), (2000.0, 1.25)], "{file:?}");
    }
}

#[test]
fn a_number_that_could_mean_two_things_is_refused() {
    assert_eq!(read("n,wall time\n1,1.250\n").unwrap(), [(1.0, 1.25)]);
    for file in [
        "n;wall time\n1;1.250\n",
        "n,wall time\n1,\"1,250\"\n",
        "n;wall time\n1;1,250\n2;0,5\n3;0.5\n",
    ] {
        let message = refusal(file);
        assert!(message.starts_with("line 2: ") && message.contains("could mean"), "{message}");
    }
}

#[test]
fn rows_know_their_line() {
    let table = CsvTable::parse(
        "title\r\n\r\nn,note\r\n\r\n1,\"two\r\nlines\"\r\n\r\n\r\n2,\r\n3\r\n",
        &["n"],
    )
    .unwrap();
    assert_eq!(table.rows().map(CsvRow::line).collect::<Vec<_>>(), [5, 9, 10]);
}

#[test]
fn a_missing_column_lists_those_there_are() {
    assert_eq!(
        refusal("Timings\nsize;seconds\n1;2,5\n"),
        r#"no column is named "n"; the header on line 2 has "size", "seconds""#
    );
}

#[test]
fn damage_is_named_with_its_line() {
    let cases = [
        ("", "the file is empty"),
        ("n,wall time\n1,2\n2,NaN\n", r#"line 3: "NaN" in column "wall time" is not a number"#),
        ("n,wall time\n1\n", r#"line 2: the empty field in column "wall time""#),
        ("n,wall time\n1,000,5\n", "line 2: the row has more fields"),
        ("n,wall time,note\n1,2,\"oops\n2,4,\n", "line 2: a quotation mark is never closed"),
        ("run,n,wall time\na,1,2\nb,2,4\nTotal,3,6\n", "line 4: this row is a total"),
        ("n,n,wall time\n1,2,3\n", "line 1: several columns"),
    ];
    for (file, start) in cases {
        assert!(refusal(file).starts_with(start), "{}", refusal(file));
    }
}

#[test]
fn no_text_makes_the_reader_panic() {
    const PIECES: [&str; 16] = [
        "n,wall time\n",
        "n;wall time\n",
        ",",
        ";",
        "\t",
        "\"",
        "\n",
        "\r",
        "1",
        "000",
        ".",
        "e",
        "−",
        " ",
        "é",
        "\u{feff}",
    ];
    let mut stream = Stream::new(1);
    let mut text =
        || (0..stream.below(12)).map(|_| PIECES[stream.below(PIECES.len())]).collect::<String>();
    let tables: Vec<_> = (0..3_000).filter_map(|_| read(&text()).ok()).collect();
    assert!(!tables.is_empty());
    assert!(tables.concat().iter().all(|(n, time)| n.is_finite() && time.is_finite()));
}
