//! Tests that files, in the many ways people save them, give the right values or a clear error.

use super::*;
use crate::support::random::Stream;

fn read(text: &str) -> Result<Vec<(f64, f64)>> {
    let table = InputTable::parse_all(text, &["n", "wall time"])?;
    let n = table.column("n")?;
    let time = table.column("wall time")?;
    table
        .rows()
        .map(|row| Ok((row.number(n)?, row.quantity(time)?.0)))
        .collect()
}

fn error_message(text: &str) -> String {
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
        "n,wall time\n1000,500 ms\n2000,1.250s\n",
        "n;wall time\n1000;0,5 s\n2000;1250000µs\n",
        "# Times\n\n| **n** | wall time |\n|:--|--:|\n| 1000 | `0.5` |\n| 2,000 | 1.25 |\n\nThat is all.\n",
        "| n | m |\n|-|-|\n| 1 | 2 |\n\n| n | wall time |\n|-|-|\n| 1000 | 500 ± 3 ms |\n| 2000 | 1.25 s/op |\n\n| n | x |\n|-|-|\n| 3 | 4 |\n",
        "n | wall time\n--- | ---\n1000 | 0.5\n2000 | 1.25\n",
        "   n   wall time\n----   ---------\n1000      500 ms\n2000      1.25 s\n",
        "n     walltime\n1000  0.5\n2000.0 1.25\n",
        "# n walltime\n#1000 99\n1000 0.5\n# 2000 99\n2000 1.25\n",
        "How walltime grows with n\n# n walltime\n1000 500 ms\n2000 1.25 s\n",
    ];
    for file in files {
        assert_eq!(
            read(file).unwrap(),
            [(1000.0, 0.5), (2000.0, 1.25)],
            "{file:?}"
        );
    }
}

#[test]
fn columns_can_be_chosen_by_number_with_or_without_a_header() {
    let files = [
        "a,1000,0.5\nb,2000,1.25\n",
        "Take 2\n\na;1000;0,5\nb;2000;1,25\n",
        "a 1000 500 ms\nb\t2000   1.25 s\n",
        "Timings of 2 sorts\nsort,size,time\na,1000,0.5\nb,2000,1.25\n",
    ];
    for file in files {
        let table = InputTable::parse_all(file, &["2", "3"]).unwrap();
        let values = |name| -> Vec<f64> {
            table
                .rows()
                .map(|row| row.quantity(table.column(name).unwrap()).unwrap().0)
                .collect()
        };
        assert_eq!(
            [values("2"), values("3")],
            [[1000.0, 2000.0], [0.5, 1.25]],
            "{file:?}"
        );
    }
}

#[test]
fn a_damaged_first_row_is_not_taken_for_the_header() {
    for file in [
        "1,NaN\n2,4\n3,9\n",
        "n,y\n1,n/a\n2,4\n3,9\n",
        "n,y\n?,1\n2,4\n3,9\n",
    ] {
        assert_eq!(
            InputTable::parse_all(file, &["1", "2"])
                .unwrap()
                .rows()
                .len(),
            3,
            "{file:?}"
        );
    }
}

#[test]
fn a_numeric_heading_wins_over_a_column_number() {
    let table = InputTable::parse("n,2,1\n10,20,30\n40,50,60\n", &["1", "3"]).unwrap();
    assert_eq!(table.column("1").unwrap(), table.column("3").unwrap());
    assert_eq!(table.rows().len(), 2);
}

#[test]
fn a_number_that_could_mean_two_things_is_refused() {
    assert_eq!(read("n,wall time\n1,1.250\n").unwrap(), [(1.0, 1.25)]);
    for file in [
        "n;wall time\n1;1.250\n",
        "n,wall time\n1,\"1,250\"\n",
        "n;wall time\n1;1,250\n2;0,5\n3;0.5\n",
        "n;wall time\n1;1,253\n2;3\n",
        "n;wall time\n1;1,250\n2;3000\n",
    ] {
        let message = error_message(file);
        assert!(
            message.starts_with("line 2: ") && message.contains("could mean"),
            "{message}"
        );
    }
}

#[test]
fn plain_numbers_can_show_that_a_mark_separates_thousands() {
    for (times, largest) in [
        (["30", "400", "5,200"], 5_200.0),
        (["30", "400", "5.200"], 5_200.0),
        (["400", "5,213", "66,127"], 66_127.0),
    ] {
        let rows = (1..).zip(times).map(|(n, time)| format!("{n};{time}\n"));
        let file = "n;wall time\n".to_owned() + &rows.collect::<String>();
        assert_eq!(read(&file).unwrap()[2], (3.0, largest), "{file}");
    }
}

#[test]
fn rows_know_their_line() {
    let table = InputTable::parse(
        "title\r\n\r\nn,note\r\n\r\n1,\"two\r\nlines\"\r\n\r\n\r\n2,\r\n3\r\n",
        &["n"],
    )
    .unwrap();
    assert_eq!(
        table.rows().map(InputRow::line).collect::<Vec<_>>(),
        [5, 9, 10]
    );
}

#[test]
fn the_error_for_a_missing_column_lists_the_existing_ones() {
    assert_eq!(
        error_message("Timings\nsize;seconds\n1;2,5\n"),
        r#"no column is named "n"; the header on line 2 has "size", "seconds""#
    );
}

#[test]
fn damage_is_named_with_its_line() {
    let cases = [
        ("", "the file is empty"),
        ("PK\u{3}\u{4}\0\0", "this is not plain text"),
        (
            "n,wall time\n1,2\n2,NaN\n",
            r#"line 3: "NaN" in column "wall time" is not a number"#,
        ),
        (
            "n,wall time\n1\n",
            r#"line 2: the empty field in column "wall time""#,
        ),
        ("n,wall time\n1,000,5\n", "line 2: the row has more fields"),
        (
            "n,wall time,note\n1,2,\"oops\n2,4,\n",
            "line 2: a quotation mark is never closed",
        ),
        (
            "run,n,wall time\na,1,2\nb,2,4\nTotal,3,6\n",
            "line 4: this row is a total",
        ),
        (
            "n walltime note\n1 2 a\n2 b\n",
            "line 3: the row has 2 fields separated by spaces",
        ),
        (
            "n,wall time\n1,2 m\n",
            r#"line 2: "2 m" in column "wall time" has a unit that is not"#,
        ),
        (
            "1,2\n3,4\n",
            r#"no column is named "n", since the file has no header"#,
        ),
        ("n,n,wall time\n1,2,3\n", "line 1: several columns"),
    ];
    for (file, start) in cases {
        assert!(
            error_message(file).starts_with(start),
            "{}",
            error_message(file)
        );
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
    let mut text = || {
        (0..stream.below(12))
            .map(|_| PIECES[stream.below(PIECES.len())])
            .collect::<String>()
    };
    let tables: Vec<_> = (0..3_000).filter_map(|_| read(&text()).ok()).collect();
    assert!(!tables.is_empty());
    assert!(
        tables
            .concat()
            .iter()
            .all(|(n, time)| n.is_finite() && time.is_finite())
    );
}
