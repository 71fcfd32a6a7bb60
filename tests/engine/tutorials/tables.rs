use proptest::prelude::*;
use vertexlab::{preset::Mode, scene::Scene, vertex::Pointer};

use super::{imported, layout, remarks};
use crate::support::*;

#[test]
fn a_table_s_headings_say_what_its_columns_are() {
    let opened =
        imported(&[("t.csv", "id;R;G;B;X;Y\n1;0;255;0;100;100\n2;0;255;0;300;100\n3;0;255;0;200;300,5\n")]);
    let preset = opened.document.preset();
    assert_eq!(layout(preset, 0), ["a_position vertices 2 F32 24+16", "a_color vertices 3 F32 24+4"]);
    assert_eq!((preset.draws[0].mode, preset.draws[0].count), (Mode::Triangles, Some(3)));
    // Brought into sight, with its colours from 0 to 1.
    let picture = Lab::new().draw(preset, [9, 9]).picture;
    assert_eq!(picture.rgba[4 * 40..][..3], [0, 255, 0]);
    assert_eq!(picture.rgba[..3], [0, 0, 0]);
}

#[test]
fn bare_rows_are_points_by_a_guess_that_is_told() {
    let opened = imported(&[("t.txt", "0 0 0\n0.5 0 0\n0 0.5 0\n0 0 0.5\n")]);
    assert_eq!(layout(opened.document.preset(), 0), ["a_position vertices 3 F32 12+0"]);
    assert_eq!(opened.document.preset().draws[0].mode, Mode::Points);
    assert!(remarks(&opened)[0].ends_with("1 to 3 as the position, as a guess"), "{:?}", remarks(&opened));
}

#[test]
fn a_column_of_row_numbers_with_no_name_is_no_coordinate() {
    for heading in [",x,y", r#""","x","y""#] {
        let opened = imported(&[("t.csv", &format!("{heading}\n0,0,0.5\n1,-0.5,0\n2,0.5,0\n"))]);
        assert_eq!(layout(opened.document.preset(), 0), ["a_position vertices 2 F32 12+4"], "{heading}");
    }
}

#[test]
fn a_file_s_name_says_by_which_language_s_rules_its_sums_go() {
    let opened = imported(&[("t.py", "v = [7//2,\n -7%3]")]);
    let scene = Scene::new(opened.document.preset());
    assert_eq!(scene.buffers()[0].bytes(), [3f32, 2.0].map(f32::to_ne_bytes).concat());
}

/// What the shader reads, for each vertex of a table's draw.
fn read(table: &str, input: &str) -> Vec<[f64; 4]> {
    let opened = imported(&[("t.csv", table)]);
    let (preset, scene) = (opened.document.preset(), Scene::new(opened.document.preset()));
    let attribute =
        preset.draws[0].attributes.iter().find(|attribute| attribute.label() == input).expect(table);
    let (pointer, bytes) = (Pointer::new(attribute).unwrap(), scene.buffers()[0].bytes());
    (0..).map_while(|vertex| pointer.fetch(bytes, vertex)).collect()
}

#[test]
fn columns_in_any_order_go_by_their_headings() {
    let columns = [("x", 0.125), ("Y (m)", 0.25), ("z", 0.5), ("r", 1.0), ("g", 0.75), ("b", 0.0)];
    for_all(40, Just(columns.to_vec()).prop_shuffle(), |columns| {
        let heading: Vec<&str> = columns.iter().map(|(name, _)| *name).collect();
        let row: Vec<String> = columns.iter().map(|(_, value)| value.to_string()).collect();
        let table = format!("{}\n{}", heading.join(","), (row.join(",") + "\n").repeat(3));
        assert_eq!(read(&table, "a_position"), [[0.125, 0.25, 0.5, 1.0]; 3], "{table}");
        assert_eq!(read(&table, "a_color"), [[1.0, 0.75, 0.0, 1.0]; 3], "{table}");
    });
}

#[test]
fn every_row_is_a_vertex_and_no_heading_is() {
    let rows = ["0,0.5,0", "-0.5,0,0", "0.5,0,0"];
    let named = |names: [&str; 3]| -> String {
        names.iter().zip(rows).map(|(name, row)| format!("{name},{row}\n")).collect()
    };
    let mut tables = vec![
        named(["New York", "Paris", "San Luis Obispo"]),
        named(["New York", "Los Angeles", "Oslo"]),
        named(["#1", "Paris", "Oslo"]),
        named(["Apt #4", "Paris", "1770"]),
        named(["#ff0000", "#00ff00", "#000000"]),
        format!("#,x,y,z\n{}", named(["1", "2", "3"])),
        format!("x,y,z,code\n{},TREE\n{},IP\n{},\n", rows[0], rows[1], rows[2]),
        named(["Rome", "\"New\nYork\"", "Oslo"]),
        named(["Rome", "Paris", "Oslo"]) + "Total,0,0.5,0\n",
        format!("city,x,y,z\n{}", named(["New York", "Paris", "Rome"])),
    ];
    for heading in [r#""Points:0","Points:1","Points:2""#, "Points_0,Points_1,Points_2", "x1,y1,z1"] {
        tables.push(format!("{heading}\n{}\n", rows.join("\n")));
    }
    for table in tables {
        let expected = [[0.0, 0.5, 0.0, 1.0], [-0.5, 0.0, 0.0, 1.0], [0.5, 0.0, 0.0, 1.0]];
        assert_eq!(read(&table, "a_position"), expected, "{table}");
    }
}

#[test]
fn surveyed_coordinates_keep_their_differences() {
    let table = "easting,northing\n612345.10,5412345.10\n612345.30,5412345.10\n612345.20,5412345.30\n";
    let [a, b, c] = read(table, "a_position")[..] else { panic!() };
    assert!((b[0] - a[0] - 0.2).abs() < 1e-5 && (c[1] - a[1] - 0.2).abs() < 1e-5, "{a:?} {b:?} {c:?}");
    let opened = imported(&[("t.csv", table)]);
    assert!(remarks(&opened).iter().any(|remark| remark.contains("is taken off every position")));
    let picture = Lab::new().draw(opened.document.preset(), [9, 9]).picture;
    assert_ne!(picture.pixel(4, 4), picture.pixel(0, 0));
}

#[test]
fn a_far_column_does_not_round_the_others() {
    let table = "x,y\n1700000000001,0.25\n1700000000002,0.5\n1700000000004,0.125\n";
    assert_eq!(Vec::from_iter(read(table, "a_position").iter().map(|place| place[1])), [0.25, 0.5, 0.125]);
}

#[test]
fn a_column_with_gaps_or_units_is_refused_and_not_taken_for_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.csv");
    for (cells, line) in [(["1", "NA", "NA"], 3), (["null", "null", "null"], 2), (["3cm", "4cm", "5cm"], 2)] {
        std::fs::write(&path, format!("x,y,z\n0,0,{}\n1,0,{}\n0,1,{}\n", cells[0], cells[1], cells[2]))
            .unwrap();
        let outcome = super::import::files(std::slice::from_ref(&path), None, &super::Progress::default());
        assert!(
            outcome.is_err_and(|error| error.to_string().contains(&format!("t.csv:{line}:"))),
            "{cells:?}"
        );
    }
}
